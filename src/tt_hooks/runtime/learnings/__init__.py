"""Learnings inside a hook.

`front_matter`, `note` and `library` read the notes. `words` and `ranking` match them to prompts and `touches` to files,
through the cached tables of `catalog`. `delivery` picks what a session gets, `wording` says it and `delivery_log`
remembers it. `nested` adds the instructions of folders that a host leaves out.
"""
