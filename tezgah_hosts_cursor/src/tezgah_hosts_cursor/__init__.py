"""tezgah for Cursor."""
