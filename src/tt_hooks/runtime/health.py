"""Small files that tell the doctor how the hooks are doing, so that it need not read the history."""

from . import jsontext, paths, system
from .journal import FORMAT
from .project import Project, full_path
from .storage import LockedFile, RefusedError, timestamp
from .system import os

FOLDER = "health"
FIRED_SUFFIX = ".fired"
ORIGIN_SUFFIX = ".origin-1"
CREATED, IN_HOME = "created ", "in-home "
FAILURES = "failures.jsonl"
UNLOGGED = "unlogged"
"""An empty file, dated when a failure last could not be added to the log."""
MAX_FAILURE_BYTES = 32 * 1024

_MAX_ORIGIN_BYTES = 4096


def note_fired(data: str, host: str) -> None:
    # The line always has the same length, so it is overwritten in place and a reader never finds the file empty.
    with LockedFile(data, FOLDER, host + FIRED_SUFFIX, append=False) as file:
        file.write(jsontext.encode({"v": FORMAT, "time": timestamp()}) + "\n")


def origin_marks(project: Project) -> list[str]:
    """What stays the same when a project is renamed or its home moves. None of it gives a path away."""
    marks = []
    if created := project.created():
        marks.append(CREATED + created)
    home = paths.join(paths.real(full_path(system.home())), "")
    if project.path.startswith(home):
        marks.append(IN_HOME + paths.safe_name("", project.path.removeprefix(home)))
    return marks


def note_origin(data: str, project: Project) -> None:
    """Keeps the marks, so that tt can tell whose history it is once the path has changed."""
    known = read_origin(data, project.key)
    if new := [mark for mark in origin_marks(project) if mark not in known]:
        with LockedFile(data, FOLDER, project.key + ORIGIN_SUFFIX) as file:
            file.add_lines(new)


def read_origin(data: str, key: str) -> list[str]:
    content = system.read(f"{data}/{FOLDER}/{key}{ORIGIN_SUFFIX}", _MAX_ORIGIN_BYTES, from_end=True)
    return content.decode(errors="replace").splitlines()


def note_failure(data: str, host: str, error: BaseException) -> None:
    line = jsontext.encode({"v": FORMAT, "time": timestamp(), "host": host, "reason": _reason(error)})
    try:
        with LockedFile(data, FOLDER, FAILURES) as file:
            if file.size() > MAX_FAILURE_BYTES:
                file.clear()
            file.add_lines([line])
    except OSError:
        # A full disk has no room for the line, but mostly has for an empty file and its time.
        with LockedFile(data, FOLDER, UNLOGGED):
            os.utime(f"{data}/{FOLDER}/{UNLOGGED}")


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
