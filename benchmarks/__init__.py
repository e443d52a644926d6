"""Measurements of the product. Run one with `uv run python -m benchmarks.NAME`."""
