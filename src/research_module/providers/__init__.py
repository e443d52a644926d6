"""One small adapter per vendor, and prices."""
