"""stop: whether the evidence supports the reply."""
