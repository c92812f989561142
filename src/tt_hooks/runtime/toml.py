"""Just enough TOML to look up a switch, a word or a rule. `tomllib` is slow to import, and Python 3.10 has none."""

from . import jsontext

Key = tuple[str, ...]

_BARE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")
# Stands in the key of whatever lies inside an array, where it is no switch.
_ITEM = "[]"
_MAX_DEPTH = 32


def false_keys(text: str) -> list[Key]:
    return [key for key, value in scalars(text) if value == "false"]


def scalars(text: str) -> list[tuple[Key, str]]:
    """Each full key with its value as written, except that every string has double quotes.

    A line that does not parse is skipped, so a typo turns nothing back on.
    """
    return _Scanner(text.removeprefix("\ufeff")).document()


def string_tables(text: str, name: str) -> list[dict[str, list[str]]]:
    """The tables of a top-level array, each key with its strings. None at all if the text does not parse."""
    tables: dict[str, dict[str, list[str]]] = {}
    try:
        for key, value in _StrictScanner(text).document():
            if len(key) in (3, 4) and key[0] == name and value.startswith('"'):
                tables.setdefault(key[1], {}).setdefault(key[2], []).append(value[1:-1])
    except (ValueError, OverflowError, RecursionError):
        return []
    return list(tables.values())


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text + "\n"
        self._at = 0
        self._found: list[tuple[Key, str]] = []

    def document(self) -> list[tuple[Key, str]]:
        table: Key = ()
        while self._skip_blank():
            start = self._at
            try:
                if self._take("[["):
                    table = (_ITEM,)
                elif self._take("["):
                    table = (_ITEM,)  # until the header proves readable
                    table = self._key("]")
                else:
                    self._value(table + self._key("="))
            except (ValueError, OverflowError, RecursionError):
                self._at = start
            self._at = self._text.index("\n", self._at)
        return self._found

    def _key(self, closer: str) -> Key:
        names = [self._name()]
        while self._take("."):
            names.append(self._name())
        if not self._take(closer):
            raise ValueError
        return tuple(names)

    def _name(self) -> str:
        self._skip_spaces()
        start = self._at
        if self._text[start] in "\"'":
            name = self._string()
            has_escapes = "\\" in name and self._text[start] == '"'
            return str(jsontext.decode(f'"{name}"'.encode()) or name) if has_escapes else name
        while self._text[self._at] in _BARE:
            self._at += 1
        if self._at == start:
            raise ValueError
        return self._text[start : self._at]

    def _value(self, key: Key) -> None:
        if self._take("{"):
            while self._has_member("}"):
                self._value(key + self._key("="))
        elif self._take("["):
            while self._has_member("]"):
                self._value(self._item_of(key))
        elif self._text[self._at] in "\"'":
            self._found.append((key, f'"{self._string()}"'))
        else:
            start = self._at
            while self._text[self._at] not in ",]}#=\n":
                self._at += 1
            if self._at == start:
                raise ValueError
            self._found.append((key, self._text[start : self._at].rstrip()))

    def _item_of(self, key: Key) -> Key:
        return (_ITEM,)

    def _has_member(self, closer: str) -> bool:
        while self._skip_blank():
            if not self._take(","):
                return not self._take(closer)
        raise ValueError

    def _string(self) -> str:
        text, quote = self._text, self._text[self._at]
        fence = quote * 3 if text.startswith(quote * 3, self._at) else quote
        start = at = self._at + len(fence)
        while not text.startswith(fence, at):
            if at >= len(text) or (text[at] == "\n" and fence == quote):
                raise ValueError
            at += 2 if text[at] == "\\" and quote == '"' else 1
        # A multi-line string may end in quotes of its own.
        while fence != quote and text.startswith(fence, at + 1):
            at += 1
        self._at = at + len(fence)
        return text[start:at]

    def _take(self, token: str) -> bool:
        self._skip_spaces()
        found = self._text.startswith(token, self._at)
        self._at += len(token) * found
        return found

    def _skip_spaces(self) -> None:
        while self._text[self._at] in " \t":
            self._at += 1

    def _skip_blank(self) -> bool:
        """Skips spaces, line ends and comments, and says whether anything is left."""
        while self._at < len(self._text):
            if self._text[self._at] == "#":
                self._at = self._text.index("\n", self._at)
            elif not self._text[self._at].isspace():
                return True
            self._at += 1
        return False


class _StrictScanner(_Scanner):
    """Tells the items of an array apart, resolves escapes, and gives up at a fault, so its time is linear."""

    def document(self) -> list[tuple[Key, str]]:
        table: Key = ()
        while self._skip_blank():
            if self._take("[["):
                table = self._item_of(self._key("]]"))
            elif self._take("["):
                table = self._key("]")
            else:
                self._value(table + self._key("="))
        return self._found

    def _item_of(self, key: Key) -> Key:
        return (*key, str(self._at))

    def _value(self, key: Key) -> None:
        if len(key) > _MAX_DEPTH:
            raise ValueError
        super()._value(key)

    def _string(self) -> str:
        quote, is_multiline = self._text[self._at], self._text.startswith(('"""', "'''"), self._at)
        text = super()._string()
        if is_multiline:
            text = text.removeprefix("\r").removeprefix("\n")
        if quote == "'" or "\\" not in text:
            return text
        # TOML's usual escapes are JSON's.
        resolved = jsontext.decode(f'"{text}"'.encode())
        return resolved if isinstance(resolved, str) else text
