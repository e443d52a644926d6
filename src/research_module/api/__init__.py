"""What every face calls."""
