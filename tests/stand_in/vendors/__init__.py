"""Each vendor's wire format: what it accepts, what it rejects and how it replies."""
