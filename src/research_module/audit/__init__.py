"""Checks anyone's report against the sources it cites."""
