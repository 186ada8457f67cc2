"""tezgah for dsh."""
