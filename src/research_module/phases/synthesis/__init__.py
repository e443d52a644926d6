"""Turns the evidence into checked claims, and the claims into the report."""
