"""Text from a file, in whichever Unicode encoding an editor or a shell saved it. No code page is guessed."""

BOM = "\ufeff"

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = (
    (b"\xff\xfe\0\0", "utf-32-le"),
    (b"\0\0\xfe\xff", "utf-32-be"),
    (b"\xff\xfe", "utf-16-le"),
    (b"\xfe\xff", "utf-16-be"),
)
# Without a mark, the zero bytes of the first ASCII characters give a wide encoding away.
_BY_ZEROS = {(1, 3): "utf-16-le", (0, 2): "utf-16-be", (1, 2, 3): "utf-32-le", (0, 1, 2): "utf-32-be"}


def decode(data: bytes, errors: str = "replace") -> tuple[str, str, bool]:
    """The text without its byte order mark, its encoding, and whether it had a mark.

    `errors` is as for `bytes.decode`. All but the default can raise UnicodeDecodeError.
    """
    encoding = encoding_of(data)
    text = data.decode(encoding, errors)
    return text.removeprefix(BOM), encoding, text.startswith(BOM)


def encoding_of(data: bytes) -> str:
    """The first four bytes decide. The name gives the byte order, so encoding with it adds no mark."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    zeros = tuple([at for at, byte in enumerate(data[:4]) if byte == 0])
    return _BY_ZEROS.get(zeros, "utf-8")
