"""arm: what a session is told."""
