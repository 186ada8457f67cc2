"""tezgah for opencode."""
