"""Looks a folder up in Claude Code's `.claude.json`. The file can reach tens of megabytes, so it is never parsed whole.

Inside a JSON string every quote is escaped. A quoted path before `: {` is therefore a key, and no pasted text.
"""

from .. import jsontext, system
from ..system import os

MAX_BYTES = 128 * 1024 * 1024

_BLOCK = 128 * 1024
_ROOM_FOR_A_KEY = 32 * 1024
_ROOM_FOR_SPACE = 256
_FLAG = b'"hasTrustDialogAccepted"'
_SPACE = b" \t\r\n"
# JSON has none of these outside its strings.
_FLAG_MARK, _ACCEPTED, _DECLINED = b"?", b"!", b"~"
_ALL_BUT_STRUCTURE = bytes(range(256)).translate(None, b"{}" + _ACCEPTED + _DECLINED)


def look_up(file: str, folders: list[str], near: int = 0) -> tuple[bool, int]:
    """Whether one of the folders is trusted, and an offset `near` which the next search should start."""
    try:
        descriptor = os.open(file, os.O_RDONLY | system.RAW)
    except (OSError, ValueError):
        return False, 0
    try:
        return _search(descriptor, _keys(folders), near)
    except OSError:
        return False, 0
    finally:
        os.close(descriptor)


def _keys(folders: list[str]) -> dict[bytes, str]:
    """Each folder by its key, as Claude Code writes it and as a tool does that escapes all but ASCII."""
    keys = {jsontext.encode_value(folder).encode(): folder for folder in folders}
    return keys | {jsontext.encode_basestring(folder).encode(errors="replace"): folder for folder in folders}


def _search(descriptor: int, keys: dict[bytes, str], near: int) -> tuple[bool, int]:
    size = os.fstat(descriptor).st_size
    if size > MAX_BYTES:
        return False, 0
    overlap = min(max(map(len, keys)), _ROOM_FOR_A_KEY)
    unseen = set(keys.values())
    for start in sorted(range(0, size, _BLOCK), key=lambda start: abs(start - near)):
        block = _read(descriptor, start, _BLOCK + overlap)
        for key, folder in keys.items():
            at = block.find(key)
            while 0 <= at < _BLOCK:
                flag = _flag_under(descriptor, start + at, len(key))
                if flag is not None:
                    unseen.discard(folder)
                if flag or not unseen:
                    return bool(flag), start + at
                at = block.find(key, at + len(key))
    return False, 0


def _flag_under(descriptor: int, key_start: int, key_length: int) -> bool | None:
    """The flag, if the key opens an object that has it among its own members."""
    at = key_start + key_length
    is_inside_a_string = key_start > 0 and _read(descriptor, key_start - 1, 1) == b"\\"
    if is_inside_a_string or not _read(descriptor, at, _ROOM_FOR_SPACE).translate(None, _SPACE).startswith(b":{"):
        return None
    depth, quotes = 0, 0
    while block := _whole_tokens(_read(descriptor, at, _BLOCK)):
        at += len(block)
        pieces = block.replace(b"\\\\", b"__").replace(b'\\"', b"__").replace(_FLAG, _FLAG_MARK).split(b'"')
        outside_strings = b"".join(pieces[quotes % 2 :: 2]).translate(None, _SPACE)
        quotes += len(pieces) - 1
        marked = outside_strings.replace(_FLAG_MARK + b":true", _ACCEPTED).replace(_FLAG_MARK + b":false", _DECLINED)
        for sign in marked.translate(None, _ALL_BUT_STRUCTURE):
            if sign == ord("{"):
                depth += 1
            elif sign == ord("}"):
                depth -= 1
                if depth == 0:
                    return None
            elif depth == 1:
                return sign == ord(_ACCEPTED)
    return None


def _whole_tokens(block: bytes) -> bytes:
    """As much of a block as splits neither the flag nor an escape."""
    if len(block) < _BLOCK:
        return block
    return block[: block.rfind(b",") + 1] or block.rstrip(b"\\") or block


def _read(descriptor: int, start: int, length: int) -> bytes:
    os.lseek(descriptor, start, 0)
    return os.read(descriptor, length)
