"""Reads HTML: its structure, what it says of itself, and what is only furniture."""
