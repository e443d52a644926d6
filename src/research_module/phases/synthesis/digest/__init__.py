"""The embedded writer: a digest of quoted passages."""
