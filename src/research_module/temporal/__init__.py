"""Spreads runs over workers that share a workspace. Only ids and flags cross the wire."""
