"""Notes kept across runs. The Markdown files are the truth, and the database is a cache."""
