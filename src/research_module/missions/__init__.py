"""Standing intelligence that reports only what changed."""
