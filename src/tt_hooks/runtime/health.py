"""Small files that tell the doctor how the hooks are doing, so that it need not read the history."""

from . import jsontext
from .journal import FORMAT
from .storage import LockedFile, RefusedError, timestamp

FOLDER = "health"
FIRED_SUFFIX = ".fired"
FAILURES = "failures.jsonl"
MAX_FAILURE_BYTES = 32 * 1024


def note_fired(data: str, host: str) -> None:
    # The line always has the same length, so it is overwritten in place and a reader never finds the file empty.
    with LockedFile(data, FOLDER, host + FIRED_SUFFIX, append=False) as file:
        file.write(jsontext.encode({"v": FORMAT, "time": timestamp()}) + "\n")


def note_failure(data: str, host: str, error: BaseException) -> None:
    with LockedFile(data, FOLDER, FAILURES) as file:
        if file.size() > MAX_FAILURE_BYTES:
            file.clear()
        file.add_lines([jsontext.encode({"v": FORMAT, "time": timestamp(), "host": host, "reason": _reason(error)})])


def _reason(error: BaseException) -> str:
    """Describes an error without its message, which might quote the payload."""
    if isinstance(error, RefusedError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"could not write the event: {error.strerror}"
    place, frame = "", error.__traceback__
    while frame:
        place = f" in {frame.tb_frame.f_globals.get('__name__')}, line {frame.tb_lineno}"
        frame = frame.tb_next
    return type(error).__name__ + place
