"""What a Python, JavaScript or TypeScript file imports, as it spells it. A syntax error elsewhere hides nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tt_hooks.documents.trees import parse
from tt_hooks.runtime.text import decode

NODE_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")

# Comments and strings are matched so that they are passed over. `ast` would refuse a newer Python's syntax.
_PYTHON = re.compile(
    r"""
      \#[^\n]*
    | '{3} (?s:[^'\\]+|\\.|'(?!''))* (?:'{3})? | "{3} (?s:[^"\\]+|\\.|"(?!""))* (?:"{3})?
    | ' (?:[^'\\\n]+|\\.)* '? | " (?:[^"\\\n]+|\\.)* "?
    | [\n;:] [ \t]* (?: from\b [ \t]* (?P<source>[\w.]+) [ \t]* )? import\b
      (?P<names> [ \t]* \( (?:[^)\#]+|\#[^\n]*)* | [^\n;\#]* )
    """,
    re.VERBOSE,
)
_COMMENT = re.compile("#.*")

_NODE = re.compile(rb"""(?:from|import|(?:import|require)\s*\((?:\s*/\*[^*]*\*/)?)\s*(["'`])([^"'`\n]+)\1""")
# Each costs a walk of the tree. Past this a file is generated, and one import too many does no harm.
_MOST_CONFIRMED = 500
_NODE_KEYWORDS = (b"from", b"import", b"require")
_NOT_CODE = ("comment", "string_fragment", "regex_pattern", "jsx_text", "property_identifier")
_GRAMMARS = {
    **dict.fromkeys((".ts", ".mts", ".cts"), ("tree_sitter_typescript", "language_typescript")),
    ".tsx": ("tree_sitter_typescript", "language_tsx"),
}


class PythonImport(NamedTuple):
    level: int
    """The number of leading dots."""
    parts: tuple[str, ...]
    """After `from`, the last may be a module or a name in one."""


def python_imports(content: bytes) -> Iterator[PythonImport]:
    text = "\n" + decode(content)[0].replace("\r\n", "\n").replace("\\\n", " ")
    last = text.rfind("import")
    for match in _PYTHON.finditer(text):
        if match.start() > last:
            return
        if match["names"]:
            source = match["source"] or ""
            level = len(source) - len(source.lstrip("."))
            for name in _COMMENT.sub("", match["names"]).replace("(", " ").split(","):
                if words := name.split():
                    yield PythonImport(level, tuple(filter(None, f"{source}.{words[0]}".split("."))))


def node_imports(content: bytes, suffix: str) -> Iterator[str]:
    """The specifiers of `import`, `export from` and `require`."""
    text = decode(content)[0].encode(errors="replace")
    matches = list(_NODE.finditer(text))
    if not 0 < len(matches) <= _MOST_CONFIRMED:
        yield from (match[2].decode() for match in matches)
        return
    grammar = _GRAMMARS.get(suffix, ("tree_sitter_javascript", "language"))
    # Imports mostly stand at the top, and then the rest need not be parsed.
    end = text.find(b"\n", matches[-1].end())
    root = parse(text[: end if end > 0 else None].decode(), *grammar)
    if root.has_error:
        root = parse(text.decode(), *grammar)
    for match in matches:
        keyword = root.descendant_for_byte_range(match.start(), match.start() + 1)
        if keyword and keyword.type not in _NOT_CODE and text[keyword.start_byte : keyword.end_byte] in _NODE_KEYWORDS:
            yield match[2].decode()


def node_candidates(path: str) -> Iterator[str]:
    """The files that a specifier's path may mean, the likeliest first."""
    yield path
    # TypeScript is imported by the name that it will have once compiled.
    stem, _, ending = path.rpartition(".")
    if ending in ("js", "jsx", "mjs", "cjs"):
        typed = f"{stem}.{ending.replace('j', 't')}"
        yield from (typed, f"{stem}.tsx", f"{stem}.d.ts")
    for start in (path, f"{path}/index"):
        yield from (start + suffix for suffix in (*NODE_SUFFIXES, ".d.ts", ".json"))
