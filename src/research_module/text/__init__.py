"""Sentences, words and terms, in any script."""
