"""`tt build`: turns a project's declared hooks into a plugin."""
