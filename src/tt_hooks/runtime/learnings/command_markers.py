"""Sees `tt ask` and `tt note` in a tool call. In a sandbox they cannot write, and leave that to the hook."""

from ..hosts import Adapter

ASK, NOTE = "ask", "note"

_MARKER = "(tt left this for its hook to record: "
_PROGRAMS = ("tt", "tt-hooks", "tt_hooks")
_MAX_OUTPUT = 200_000


def marker(kind: str, id: str = "") -> str:
    return _MARKER + f"{kind} {id}".rstrip() + ")"


def calls_in(adapter: Adapter) -> set[str]:
    """Which of the two commands the call seems to run. Only its output shows that one did."""
    if tool := adapter.mcp_tool():
        return {tool} & {ASK, NOTE}
    command = adapter.command()
    if "tt" not in command or not (ASK in command or NOTE in command):
        return set()
    words = command.translate(str.maketrans(dict.fromkeys("\"'`;&|(){}/\\", " "))).split()
    programs = [at for at, word in enumerate(words) if word.removesuffix(".exe") in _PROGRAMS]
    return {word for at in programs for word in words[at + 1 : at + 3] if word in (ASK, NOTE)}


class Output:
    def __init__(self, text: str) -> None:
        self._text = text[:_MAX_OUTPUT]

    def unrecorded(self, kind: str) -> list[str]:
        """For each call that left a marker, the id that it names, if any."""
        return [rest.partition(")")[0].strip() for rest in self._text.split(_MARKER + kind)[1:]]

    def saved(self) -> list[str]:
        return self._after("Saved [", "]") + self._after('"saved": "', '"')

    def shown(self) -> list[str]:
        return self._after("\n[", "] ") + self._after('"id": "', '"')

    def _after(self, opener: str, closer: str) -> list[str]:
        return [rest.partition(closer)[0] for rest in f"\n{self._text}".split(opener)[1:]]
