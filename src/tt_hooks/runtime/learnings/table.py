"""A sorted text of `key<TAB>value` lines, searched where it lies: a hook has no time to load a dictionary."""


class Table:
    def __init__(self, data: bytes, start: int = 0) -> None:
        """The table begins with a line end, at `start`."""
        self.data, self._start = data, start

    @classmethod
    def of(cls, rows: dict[str, list[str]]) -> "Table":
        """Keys and values hold no tab and no line end."""
        lines = [_encode("\t".join([key, *values])) for key, values in rows.items()]
        return cls(b"\n".join([b"", *sorted(lines), b""]))

    def __getitem__(self, key: str) -> list[str]:
        data, wanted = self.data, _encode(key + "\t")
        low, high = self._start, len(data) - 1
        while low < high:
            start = data.rfind(b"\n", 0, (low + high) // 2 + 1) + 1
            end = data.index(b"\n", start)
            head = data[start : start + len(wanted)]
            if head == wanted:
                return data[start + len(wanted) : end].decode(errors="surrogatepass").split("\t")
            low, high = (end, high) if head < wanted else (low, start - 1)
        return []


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
