"""JSON through the C half of the standard library's module, which loads many times faster than the whole."""

from _json import encode_basestring as encode_basestring
from _json import encode_basestring_ascii, make_scanner

Fields = dict[str, str | int | list[str]]


class _Settings:
    strict = False
    object_hook = object_pairs_hook = None
    # Reading a very long integer exactly takes quadratic time, or is refused.
    parse_float = parse_int = parse_constant = float


def decode(data: bytes) -> object:
    """The JSON value that the bytes start with, or None."""
    text = data.decode(errors="replace").lstrip("\ufeff \t\r\n")
    try:
        return make_scanner(_Settings)(text, 0)[0]  # type: ignore[arg-type]
    except Exception:  # Which error bad input raises depends on the version of Python.
        return None


def encode(fields: Fields) -> str:
    """One flat object, in ASCII and on one line."""
    return "{" + ",".join([f'"{key}":{encode_value(value)}' for key, value in fields.items()]) + "}"


def encode_value(value: str | int | list[str]) -> str:
    if isinstance(value, list):
        return "[" + ",".join(map(encode_basestring_ascii, value)) + "]"
    return encode_basestring_ascii(value) if isinstance(value, str) else str(value)
