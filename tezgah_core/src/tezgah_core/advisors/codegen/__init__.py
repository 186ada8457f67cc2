"""Drafts from a cheap model, kept outside the repository."""
