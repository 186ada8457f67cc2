"""Finds out whether each wired host really reaches tezgah, and keeps the disk tidy."""
