"""What the record shows, for people: the log, the counters, a session's receipt, and the audit."""
