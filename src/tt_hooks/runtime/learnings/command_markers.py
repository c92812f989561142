"""Sees `tt ask` and `tt note` in a tool call. In a sandbox they cannot write, and leave that to the hook."""

from ..payload import Payload

ASK, NOTE = "ask", "note"

_RECEIPT = "(tt left this for its hook to record: "
_PROGRAMS = ("tt", "tt-hooks", "tt_hooks")
_MAX_OUTPUT = 200_000


def receipt(kind: str, id: str = "") -> str:
    return _RECEIPT + f"{kind} {id}".rstrip() + ")"


def calls_in(payload: Payload) -> set[str]:
    """Which of the two commands the call seems to run. Only its output shows that one did."""
    tool, command = payload.text("tool_name"), payload.section("tool_input").text("command")
    if tool.startswith("mcp__"):
        return {kind for kind in (ASK, NOTE) if tool.endswith(f"__{kind}")}
    if "tt" not in command or not (ASK in command or NOTE in command):
        return set()
    words = command.translate(str.maketrans(dict.fromkeys("\"'`;&|(){}/\\", " "))).split()
    programs = [at for at, word in enumerate(words) if word.removesuffix(".exe") in _PROGRAMS]
    return {word for at in programs for word in words[at + 1 : at + 3] if word in (ASK, NOTE)}


class Output:
    def __init__(self, payload: Payload) -> None:
        self._text = "\n".join([*payload.all_text("tool_response"), payload.text("error")])[:_MAX_OUTPUT]

    def unrecorded(self, kind: str) -> list[str]:
        """For each call that left a receipt, the id that it names, if any."""
        return [rest.partition(")")[0].strip() for rest in self._text.split(_RECEIPT + kind)[1:]]

    def saved(self) -> list[str]:
        return self._after("Saved [", "]") + self._after('"saved": "', '"')

    def shown(self) -> list[str]:
        return self._after("\n[", "] ") + self._after('"id": "', '"')

    def _after(self, opener: str, closer: str) -> list[str]:
        return [rest.partition(closer)[0] for rest in f"\n{self._text}".split(opener)[1:]]
