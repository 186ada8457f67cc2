"""The built-in rules. Each module in this folder defines one `RULE`, and is found by being here."""
