"""tezgah for Claude Code."""
