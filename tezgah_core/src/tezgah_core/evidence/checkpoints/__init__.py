"""Checkpoints: a worktree's fingerprint and its undo. Hooks use `api`."""
