"""Reads people's JSON and TOML files with line numbers, and edits them in place."""

import json
import os
import re
import stat
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NoReturn

import tomli

from tt_hooks.documents.positions import KeyPath as KeyPath
from tt_hooks.documents.positions import json_lines, toml_lines
from tt_hooks.errors import TtError
from tt_hooks.runtime.comments import blanked
from tt_hooks.runtime.text import BOM, decode, encoding_of

SIZE_LIMIT = 4 << 20
DEPTH_LIMIT = 64


class DocumentError(TtError):
    """A file exists but cannot be read or parsed."""


@dataclass(frozen=True, eq=False)
class Document:
    """A parsed file that remembers how it was saved and where each value stands."""

    path: Path
    syntax: Literal["json", "toml", "yaml"]
    text: str
    """Without the byte order mark."""
    data: Any
    encoding: str = "utf-8"
    has_bom: bool = False
    duplicate_keys: tuple[str, ...] = ()

    def line(self, *keys: str | int) -> int:
        """The line of this value, or of the nearest value around it."""
        while keys and keys not in self._lines:
            keys = keys[:-1]
        return self._lines.get(keys, 1)

    def encode(self, text: str) -> bytes:
        """New text as bytes, saved in the way that this file was."""
        return (BOM + text if self.has_bom else text).encode(self.encoding, "surrogateescape")

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        return json_lines(blanked(self.text)) if self.syntax == "json" else toml_lines(self.text)


def read_bytes(path: Path, limit: int = SIZE_LIMIT) -> bytes | None:
    """None when there is no such file."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise DocumentError("it is not a regular file", file=path, hint="Move it out of the way.")
        if status.st_size > limit:
            raise DocumentError(f"it is larger than the {limit >> 20} MiB that tt reads", file=path)
        # A file under /proc claims to be empty, and may never end.
        with path.open("rb") as file:
            return file.read(status.st_size)
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(path):
            reason = f"it is a link to {os.readlink(path)}, which does not exist"
            raise DocumentError(reason, file=path, hint="Restore the target or remove the link.") from None
        return None
    except OSError as error:
        raise DocumentError(
            f"it cannot be read ({error.strerror})", file=path, hint="Check its owner and permissions."
        ) from None


def read_json(path: Path, limit: int = SIZE_LIMIT, *, comments: bool = False) -> Document | None:
    raw = read_bytes(path, limit)
    return None if raw is None else parse_json(path, raw, comments=comments)


def read_toml(path: Path, *, any_encoding: bool = False) -> Document | None:
    raw = read_bytes(path)
    return None if raw is None else parse_toml(path, raw, any_encoding=any_encoding)


def parse_json(path: Path, raw: bytes, *, comments: bool = False) -> Document:
    """A blank file parses as an empty object; a caller whose host disagrees looks at `text`."""
    text, encoding, has_bom = _decode(path, raw, "surrogateescape")
    code = blanked(text) if comments else text
    duplicates: list[str] = []

    def to_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        merged = dict(pairs)
        if len(merged) < len(pairs):
            unseen = set(merged)
            for key, _ in pairs:
                if key in unseen:
                    unseen.remove(key)
                else:
                    duplicates.append(key)
        return merged

    try:
        data = json.loads(code, object_pairs_hook=to_object, parse_constant=_refuse) if text.strip() else {}
    except json.JSONDecodeError as error:
        reason, offset = _explain(error)
        raise DocumentError(
            f"it is not valid JSON ({reason})", file=path, line=text.count("\n", 0, offset) + 1
        ) from None
    except ValueError as error:
        raise DocumentError(f"it is not valid JSON ({error})", file=path, line=1) from None
    except RecursionError:
        raise _too_deep(path) from None
    return Document(path, "json", text, _shallow(path, data), encoding, has_bom, tuple(duplicates))


def parse_toml(path: Path, raw: bytes, *, any_encoding: bool = False) -> Document:
    """A host takes TOML only in UTF-8. `any_encoding` is for tt's own files."""
    if not any_encoding and encoding_of(raw) != "utf-8":
        raise _not_utf8(path, 1)
    text, encoding, has_bom = _decode(path, raw, "strict")
    try:
        data = tomli.loads(text)
    except ValueError as error:
        reason, _, position = str(error).partition(" (at ")
        number = re.match(r"line (\d+)", position)
        line = int(number[1]) if number else text.rstrip().count("\n") + 1
        raise DocumentError(f"it is not valid TOML ({reason})", file=path, line=line) from None
    except RecursionError:
        raise _too_deep(path) from None
    return Document(path, "toml", text, _shallow(path, data), encoding, has_bom)


def dig(data: Any, *keys: str | int) -> Any:
    """The value under these keys, or None wherever the data has another shape."""
    for key in keys:
        if isinstance(data, dict):
            data = data.get(key)
        elif isinstance(data, list) and isinstance(key, int) and key < len(data):
            data = data[key]
        else:
            return None
    return data


def table_at(data: Any, *keys: str | int) -> dict[str, Any]:
    found = dig(data, *keys)
    return found if isinstance(found, dict) else {}


def _decode(path: Path, raw: bytes, errors: str) -> tuple[str, str, bool]:
    try:
        return decode(raw, errors)
    except UnicodeDecodeError as error:
        raise _not_utf8(path, raw.count(b"\n", 0, error.start) + 1) from None


def _not_utf8(path: Path, line: int) -> DocumentError:
    return DocumentError("it is not UTF-8 text", file=path, line=line, hint="Save it as UTF-8.")


def _explain(error: json.JSONDecodeError) -> tuple[str, int]:
    """Name the mistakes that people make by hand; the decoder only says what it expected."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return "a comment", error.pos
    if before.endswith(",") and rest.startswith(("}", "]")):
        return "a trailing comma", len(before)
    if re.match(r",\s*[}\]]", rest):
        return "a trailing comma", error.pos
    if rest.startswith(("'", "“", "”")):
        return "only straight double quotes may enclose text", error.pos
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at"), error.pos


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def _shallow(path: Path, data: Any) -> Any:
    level = [data]
    for _ in range(DEPTH_LIMIT):
        containers = (value for value in level if isinstance(value, dict | list))
        level = [child for value in containers for child in (value.values() if isinstance(value, dict) else value)]
        if not level:
            return data
    raise _too_deep(path)


def _too_deep(path: Path) -> DocumentError:
    return DocumentError(f"it is nested deeper than the {DEPTH_LIMIT} levels that tt reads", file=path, line=1)
