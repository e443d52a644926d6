"""Turns the bytes of a file or page into a Document."""
