"""How the stand-in answers each prompt: see `tests.stand_in.registry`."""
