"""Gets text: files, the web, search back ends and the local index."""
