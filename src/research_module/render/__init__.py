"""Turns a report into Markdown, HTML, PDF, DOCX, BibTeX or CSV."""
