"""The four phases. They never import each other: they meet in files."""
