"""The tezgah command."""
