"""How a shell call ended. Codex's payload does not say, but by then its transcript does."""

from .. import jsontext, system
from ..payload import Payload

# The record holds the command's output, and those of parallel calls may follow it.
_TAIL_BYTES = (16 * 1024, 256 * 1024, 4 * 1024 * 1024)
_MAX_PATH = 4096


class Execution:
    """The record of the payload's call. Where there is none, the outcome is unknown and the folder is empty."""

    def __init__(self, payload: Payload) -> None:
        item = _completed_item(payload.text("transcript_path"), payload.text("tool_use_id"))
        self.outcome = _outcome(item.get("exit_code"))
        self.folder = _local_folder(item.get("cwd"))


def _completed_item(transcript: str, call: str) -> dict[str, object]:
    if not call:
        return {}
    mark = jsontext.encode_value(call).encode()
    for size in _TAIL_BYTES:
        tail = system.read(transcript, size, from_end=True)
        for line in reversed(tail.split(b"\n")):
            if b'"item_completed"' in line and mark in line and (item := _item_in(line)).get("id") == call:
                return item
        if len(tail) < size:
            break
    return {}


def _item_in(line: bytes) -> dict[str, object]:
    value = jsontext.decode(line)
    for key in ("payload", "item"):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _outcome(exit_code: object) -> str:
    if not isinstance(exit_code, float):
        return "unknown"
    return "pass" if exit_code == 0 else "fail"


def _local_folder(url: object) -> str:
    """The folder that a `file:` URL names on this machine, if it does."""
    if not isinstance(url, str) or not url.startswith("file:///") or len(url) > _MAX_PATH:
        return ""
    first, *escaped = url.removeprefix("file:///" if system.WINDOWS else "file://").split("%")
    try:
        path = first.encode() + b"".join([bytes.fromhex(part[:2]) + part[2:].encode() for part in escaped])
    except ValueError:
        return ""
    folder = path.decode(errors="surrogateescape")
    return folder if system.is_folder(folder) else ""
