"""One key of a Markdown file's YAML front matter. The rest is left unparsed, since hosts forgive much there."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tt_hooks.documents import DEPTH_LIMIT, Document, DocumentError, KeyPath
from tt_hooks.runtime.text import decode

SIZE_LIMIT = 64 << 10
# Aliases can make a short text stand for a huge value.
_MOST_VALUES = 20_000
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
# YAML 1.2, in which `no` and `on` are text.
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]{0,15})(\.[0-9]+)?")


@dataclass(frozen=True, eq=False)
class FrontMatter(Document):
    lines: dict[KeyPath, int] = field(default_factory=dict)

    @property
    def _lines(self) -> dict[KeyPath, int]:
        return self.lines


def front_matter_of(path: Path) -> str | None:
    """None for a file that has none in its first SIZE_LIMIT bytes, cannot be read, or is not UTF-8."""
    try:
        # The files of /proc claim to be empty, and reading some of them never ends.
        if not (path.is_file() and path.stat().st_size):
            return None
        with path.open("rb") as file:
            text, encoding, _ = decode(file.read(SIZE_LIMIT))
    except OSError:
        return None
    if encoding != "utf-8":
        return None
    found = _FRONT_MATTER.match(re.sub(r"\r\n?", "\n", text))
    return found[1] if found else None


def read_key(path: Path, key: str) -> Document | None:
    text = front_matter_of(path) or ""
    block = re.search(rf"^{re.escape(key)}[ \t]*:.*\n(?:(?![^\s#\-\]}}]).*\n)*", text, re.MULTILINE)
    if not block:
        return None
    import yaml

    # Blank lines keep the numbering, the opening dashes included.
    alone = "\n" * (1 + text.count("\n", 0, block.start())) + re.sub(r"(?m)^\t+", _as_spaces, block[0])
    lines: dict[KeyPath, int] = {}
    try:
        data = _value(yaml.compose(alone, yaml.SafeLoader), (), lines)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise DocumentError(f"its `{key}` is not valid YAML ({error.problem})", file=path, line=line) from None
    except yaml.YAMLError:
        raise DocumentError(f"its `{key}` holds a control character", file=path) from None
    except (OverflowError, RecursionError):
        raise DocumentError(f"its `{key}` is larger or deeper than tt reads", file=path) from None
    return FrontMatter(path, "yaml", alone, data, lines=lines)


def _as_spaces(tabs: re.Match[str]) -> str:
    return "  " * len(tabs[0])


def _value(node: Any, keys: KeyPath, lines: dict[KeyPath, int]) -> Any:
    lines.setdefault(keys, node.start_mark.line + 1)
    if len(keys) > DEPTH_LIMIT or len(lines) > _MOST_VALUES:
        raise OverflowError
    if node.id == "sequence":
        return [_value(item, (*keys, index), lines) for index, item in enumerate(node.value)]
    if node.id == "mapping":
        members = {name.value: (name, member) for name, member in node.value if name.id == "scalar"}
        lines.update({(*keys, text): name.start_mark.line + 1 for text, (name, _) in members.items()})
        return {text: _value(member, (*keys, text), lines) for text, (_, member) in members.items()}
    if node.style is None and node.value in ("", "~"):
        return None
    return json.loads(node.value) if node.style is None and _LITERAL.fullmatch(node.value) else node.value
