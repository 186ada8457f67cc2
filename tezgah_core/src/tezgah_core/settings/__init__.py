"""Where tezgah's files are, and what the user and the team have chosen."""
