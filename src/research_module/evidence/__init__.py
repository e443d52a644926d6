"""The gate: what a source does and does not support."""
