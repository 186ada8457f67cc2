"""One working contract for every AI coding assistant."""
