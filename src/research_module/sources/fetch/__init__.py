"""HTTP: fetching pages politely and safely, and calling search and scholarly APIs."""
