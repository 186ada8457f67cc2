"""Third-party skill libraries: fetched on request at a pinned revision, and searched one entry at a time."""
