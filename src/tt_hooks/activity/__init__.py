"""Reads what the hooks recorded."""
