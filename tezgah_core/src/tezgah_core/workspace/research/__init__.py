"""Research lines: a question, its experiments, and claims that can be traced to their proof."""
