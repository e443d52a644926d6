"""Each phase runs in a process of its own: `launcher` is the parent's side of it."""
