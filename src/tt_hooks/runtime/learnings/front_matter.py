"""The YAML at the head of a note, as people type it. No YAML library loads quickly enough for a hook."""

from .. import jsontext

_CLOSING_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "`": "`"}
_BLOCK_MARKS = (">", "|", ">-", "|-", ">+", "|+")
_NOTHING = ("null", "~", "none")
# YAML's own mark would cut the title "Fix for #12" short.
_COMMENT, _COMMENT_IN_PROSE = " #", " # "


class NoteError(ValueError):
    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.line = line


class Field:
    """The text after a key, and the lines that continue it. Whoever knows the key says what shape it has."""

    def __init__(self, first: str, line: int) -> None:
        self.parts, self.line = [first] if first else [], line

    def prose(self) -> str:
        return " ".join(self.parts[1:]) if self._is_block() else _scalar(" ".join(self.parts), _COMMENT_IN_PROSE)

    def word(self) -> str:
        return _scalar(" ".join(self.parts[self._is_block() :]))

    def items(self) -> list[str]:
        """A list with dashes, in brackets, or with only commas."""
        parts = self.parts[self._is_block() :]
        if all(part.startswith(("-", "* ")) for part in parts):
            found = [_scalar(part[1:]) for part in parts]
        else:
            text = ",".join([_without_comment(part) for part in parts])
            found = [_scalar(item) for item in _split(text[1:-1] if text[:1] + text[-1:] == "[]" else text)]
        return [item for item in found if item]

    def member(self, name: str) -> str:
        """A number in a mapping, whether in braces or on lines of its own. It may have commas of its own."""
        for part in self.parts:
            _, found, rest = _without_comment(part).lower().partition(name)
            if found:
                value = rest.lstrip("\"' :=").partition("}")[0]
                return (value.rpartition(",")[0] if ":" in value else value).strip("\"', ")
        return ""

    def _is_block(self) -> bool:
        return bool(self.parts) and _without_comment(self.parts[0]) in _BLOCK_MARKS


def parse(text: str) -> tuple[dict[str, Field], str]:
    """The fields by their keys in lower case, and the body."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    start = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if not _is_fence(lines[start]):
        raise NoteError("it does not start with front matter between two lines of ---", start + 1)
    for end in range(start + 1, len(lines)):
        if _is_fence(lines[end]) or lines[end].rstrip() == "...":
            return _fields(lines[start + 1 : end], start + 2), "\n".join(lines[end + 1 :]).strip("\n").rstrip()
    raise NoteError("its front matter has no closing ---", start + 1)


def _is_fence(line: str) -> bool:
    return set(line.strip()) == {"-"} and line.count("-") >= 3


def _fields(lines: list[str], first_number: int) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    field, margin, above = None, 0, 0
    for number, line in enumerate(lines, first_number):
        content = line.strip().replace("\t", " ").replace("\xa0", " ")
        if not content or content.startswith("#"):
            continue
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        key, colon, value = content.partition(":")
        key = key.strip("\"' ").lower()
        is_key = colon and key.replace("-", "_").replace(" ", "_").isidentifier() and not key.startswith("-")
        # One stray space before a key is a slip, unless it lines the key up with the members of the one above.
        if is_key and (field is None or indent <= margin + bool(field.parts and indent != above)):
            if key in fields:
                raise NoteError(f"it gives `{key}` twice", number)
            margin = above = min(margin, indent) if field else indent
            field = fields[key] = Field("" if value.lstrip().startswith("# ") else value.strip(), number)
        elif field and (indent > margin or not field.parts or content[0] in "-*]}" or field.parts[0][0] in "[{"):
            field.parts.append(content)
            above = indent
        else:
            raise NoteError("this line of its front matter is not `key: value`", number)
    return fields


def _scalar(text: str, comment: str = _COMMENT) -> str:
    text = text.strip()
    if closer := _CLOSING_QUOTES.get(text[:1]):
        quoted = text if text.endswith(closer) else text[: text.rfind(closer + " ") + 1]
        inside = quoted[1:-1]
        is_whole = len(quoted) > 1 and text[len(quoted) :].lstrip()[:1] in ("", "#")
        if is_whole and closer not in inside.replace('\\"', "").replace("''", ""):
            return _unescaped(inside) if closer == '"' else inside.replace("''", "'")
    text = _without_comment(text, comment)
    return "" if text.lower() in _NOTHING else text


def _unescaped(inside: str) -> str:
    text = jsontext.decode(f'"{inside}"'.encode()) if "\\" in inside else None
    # In "src\new.ts" a person means a Windows path, not a line end.
    return text if isinstance(text, str) and "".join(set(text) - set(inside)).isprintable() else inside


def _without_comment(text: str, mark: str = _COMMENT) -> str:
    kept, quotes = [], 0
    for piece in text.split(mark):
        kept.append(piece)
        quotes += piece.count('"') - piece.count('\\"')
        if quotes % 2 == 0:
            break
    return mark.join(kept).strip()


def _split(text: str) -> list[str]:
    """At each comma outside quotes and outside the braces of a glob."""
    items: list[list[str]] = []
    closer, braces = "", 0
    for piece in text.split(","):
        if closer or braces:
            items[-1].append(piece)
        else:
            items.append([piece])
            closer = _CLOSING_QUOTES.get(piece.lstrip()[:1], "")
        if not closer:
            braces = max(0, braces + piece.count("{") - piece.count("}"))
        elif piece.rstrip().endswith(closer):
            closer = ""
    if braces:  # Never closed, so it was part of a name.
        items += [[piece] for piece in items.pop()]
    return [",".join(pieces) for pieces in items]
