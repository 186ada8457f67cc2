"""The one reader that turns a tool call into effects."""
