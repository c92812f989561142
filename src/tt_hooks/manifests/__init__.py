"""Turns one description of a hook into each host's documents. Nothing here touches a file."""
