"""Turns stored copies into facts, and two copies into what changed."""
