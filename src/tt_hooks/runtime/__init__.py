"""What runs inside a hook. The installer copies this package, so it uses relative imports and the standard library.

A hook starts a fresh interpreter at every event, and importing `os`, `json`, `re` or `typing` would cost more than all
of its own work. So these modules use what the interpreter has built in, and load each other only when needed.
"""
