"""Tells credit to an AI from talk about one."""
