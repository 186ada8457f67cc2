"""The design contract: a repository's tokens, and what a page is held to."""
