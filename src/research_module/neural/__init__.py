"""Small local models, run without PyTorch."""
