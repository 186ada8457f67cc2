"""A repository's private plans, tasks, lessons, research and design contract."""
