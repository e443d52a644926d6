"""Turns a topic into a locked brief."""
