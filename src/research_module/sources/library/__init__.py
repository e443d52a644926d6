"""Finds, extracts and pins the files that the user named."""
