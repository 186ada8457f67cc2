"""tezgah for Codex."""
