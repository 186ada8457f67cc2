"""The conformance kit for host plugins."""
