"""Reads a sentence into tokens, figures and cues, the same way for a claim and its source."""
