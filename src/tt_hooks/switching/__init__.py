"""`tt hooks off`, `on` and `remove`."""
