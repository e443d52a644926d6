"""Reads Word, PowerPoint and Excel files."""
