"""The ways in which a call could get around a check instead of passing it."""
