"""Turns a brief into questions to research."""
