"""The thin clients through which hosts reach the worker."""
