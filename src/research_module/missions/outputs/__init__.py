"""Builds the documents of a mission from its memory, and writes them in each format."""
