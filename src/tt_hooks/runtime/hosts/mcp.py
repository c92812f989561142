"""MCP tools. A `path` argument proves nothing, since it may name a page, an object or a file on another machine."""

from .. import system
from ..jsontext import Fields
from ..payload import Payload, path_events

_FILESYSTEM_SERVERS = frozenset(("filesystem", "fs", "files"))
_READS = ("read_file", "read_text_file", "read_media_file", "read_multiple_files")
_SEARCHES = ("search_files",)
_MAX_FILES = 1000


def events(payload: Payload) -> list[Fields]:
    server, _, operation = payload.text("tool_name").rpartition("__")
    is_filesystem = not _FILESYSTEM_SERVERS.isdisjoint(server.lower().replace("-", "_").split("_"))
    if not is_filesystem or payload.section("tool_response").has("isError"):
        return []
    arguments = payload.section("tool_input")
    names = [arguments.text("path"), *arguments.texts("paths")[:_MAX_FILES]]
    if operation in _READS:
        return [event for event in path_events("read", names, payload.folder) if system.is_file(str(event["path"]))]
    if operation in _SEARCHES:
        return path_events("search", names, payload.folder)
    return []
