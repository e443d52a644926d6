"""Finding the passages that answer a question, with no model but a small reranker."""
