"""Search, read and pick evidence: what phases, audits and missions share."""
