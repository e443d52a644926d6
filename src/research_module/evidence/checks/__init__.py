"""The code checks. Each raises objections to a claim; none can approve it."""
