"""Full-text search over the sections of a set of sources."""
