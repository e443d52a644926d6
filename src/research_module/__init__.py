"""A deep-research engine that checks every statement against stored source text."""
