"""Reads hooks' commands and scripts, and runs none of them."""
