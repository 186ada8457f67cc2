"""Applies the wires that hosts ask for, and takes them back."""
