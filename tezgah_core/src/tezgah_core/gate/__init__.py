"""gate: which tool calls may run."""
