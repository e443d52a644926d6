"""Search back ends, one file each."""
