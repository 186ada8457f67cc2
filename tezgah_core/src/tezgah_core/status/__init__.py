"""render: the status line."""
