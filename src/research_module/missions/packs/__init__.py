"""Reads what a mission watches, one pack for each kind of source."""
