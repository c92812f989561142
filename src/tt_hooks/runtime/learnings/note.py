"""One note, read from its file."""

from .. import paths, system
from ..text import BOM
from ..text import decode as decode_text
from .front_matter import Field, NoteError, parse

FORMAT = 1
MAX_BYTES = 64 * 1024
MAX_TOKENS = 10**9
CHARACTERS_PER_TOKEN = 4

_STATUSES = ("active", "held", "replaced", "retired")
_YES, _NO = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0", "")
_MAX_ID = 100
_ABSENT = Field("", 1)


class Note:
    def __init__(self, path: str, text: str) -> None:
        """Raises NoteError."""
        fields, self.body = parse(text)
        if "\n<<<<<<< " in text and "\n>>>>>>> " in text:
            raise NoteError("it holds an unresolved merge conflict", text.partition("\n<<<<<<< ")[0].count("\n") + 2)
        _choice(fields, "format", ("", str(FORMAT)), f"{FORMAT}, the one that this tt reads")
        self.path, self.name = path, path.rpartition("/")[2]
        self.title = " ".join(fields.get("title", _ABSENT).prose().split())
        if not self.title:
            raise NoteError("it has no `title`")
        self.id = _id(fields.get("id", _ABSENT)) or id_for(self.name, 6)
        self.status = _choice(fields, "status", ("", *_STATUSES), "active, held, replaced or retired") or "active"
        self.standing = _choice(fields, "standing", _YES + _NO, "true or false") in _YES
        self.touches = [touch for item in fields.get("touches", _ABSENT).items() if (touch := tidy_touch(item))]
        self.replaces = fields.get("replaces", _ABSENT).items()
        self.session = fields.get("session", _ABSENT).word()
        self.cost = _tokens(fields.get("cost", _ABSENT).member("tokens"))

    @property
    def saving(self) -> int | None:
        """What it cost to find out, less what it costs to read. None if the cost is not known."""
        size = (len(self.title) + len(self.body)) // CHARACTERS_PER_TOKEN
        return None if self.cost is None else max(0, self.cost - size)


def read_note(path: str) -> Note:
    if system.is_link(path):
        raise NoteError("it is a link, and tt follows none to a note")
    if not path.rpartition("/")[2].isprintable():
        raise NoteError("its name has characters that cannot be shown")
    data = system.read(path, MAX_BYTES + 1) if system.is_file(path) else b""
    if len(data) > MAX_BYTES:
        raise NoteError(f"it is larger than the {MAX_BYTES // 1024} KiB that a note may have")
    if not data:
        raise NoteError("it is empty, or cannot be read")
    return Note(path, decode(data))


def decode(data: bytes) -> str:
    try:
        return decode_text(data, "strict")[0].lstrip(BOM)
    except UnicodeDecodeError as error:
        raise NoteError("it is not saved as UTF-8", data.count(b"\n", 0, error.start) + 1) from None


def id_for(file_name: str, digits: int) -> str:
    """As trail makes them: 8 digits in a note's `id`, and 6 for a note that has none."""
    try:
        from _sha1 import sha1  # type: ignore[import-not-found]
    except ImportError:  # Some builds have only OpenSSL's, which is slow to load.
        from hashlib import sha1
    return f"l-{sha1(paths.composed(file_name).encode(errors='surrogateescape')).hexdigest()[:digits]}"


def is_new_id(text: str) -> bool:
    """Whether `tt note` could have given a note this id."""
    return len(text) == len("l-") + 8 and text.startswith("l-") and not text[2:].strip("0123456789abcdef")


def tidy_touch(touch: str) -> str:
    names = paths.composed(without_lines(touch)).replace("\\", "/").split("/")
    return "/".join([name for name in names if name not in ("", ".")])


def without_lines(touch: str) -> str:
    """Editors and agents cite a file as `a.ts:12`, `a.ts:12:5` or `a.ts:12-20`."""
    path = touch.rstrip("0123456789:-")
    before, colon, _ = touch[len(path) :].partition(":")
    return path + before if colon else touch


def _id(field: Field) -> str:
    text = field.word()
    if len(text) > _MAX_ID or not paths.is_safe_name(text.replace(".", "")):
        raise NoteError("its `id` is not a short word of letters, digits and dashes", field.line)
    return text


def _choice(fields: dict[str, Field], key: str, allowed: tuple[str, ...], expected: str) -> str:
    field = fields.get(key, _ABSENT)
    value = field.word().lower()
    if value not in allowed:
        raise NoteError(f"its `{key}` is not {expected}", field.line)
    return value


def _tokens(text: str) -> int | None:
    """A count such as 12000, 12,000 or 12k. Anything else is an unknown cost, which is no reason to lose a note."""
    digits = "".join([character for character in text if character not in ",_ ~"])
    scale = {"k": 1000, "m": 1_000_000}.get(digits[-1:], 1)
    try:
        count = float(digits[:-1] if scale > 1 else digits) * scale
    except ValueError:
        return None
    return round(count) if 0 < count <= MAX_TOKENS and (scale > 1 or "." not in digits.removesuffix(".0")) else None
