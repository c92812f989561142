"""Reads people's JSON and TOML files with line numbers, and edits them in place."""

from tt_hooks.documents.document import (
    Document,
    DocumentError,
    KeyPath,
    dig,
    parse_json,
    parse_toml,
    read_bytes,
    read_json,
    read_toml,
    table_at,
)

__all__ = [
    "Document",
    "DocumentError",
    "KeyPath",
    "dig",
    "parse_json",
    "parse_toml",
    "read_bytes",
    "read_json",
    "read_toml",
    "table_at",
]
