"""A loopback server that stands in for the vendors, a search engine and the web."""
