"""Researches the plan's questions in parallel, in rounds."""
