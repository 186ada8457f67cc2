"""The ways in which a call could loosen tezgah itself."""
