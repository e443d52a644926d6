"""Rebuilds paragraphs, headings and tables from the positioned words of a PDF."""
