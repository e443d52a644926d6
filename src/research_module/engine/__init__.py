"""Runs steps durably: artifacts, state, journal, budget, trace. Knows nothing of research."""
