"""record: what really ran, and what it changed."""
