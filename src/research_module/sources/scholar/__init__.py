"""Retractions and legal open copies, by DOI."""
