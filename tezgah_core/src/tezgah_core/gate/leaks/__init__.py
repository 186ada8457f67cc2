"""The ways in which a credential could reach a repository."""
