"""MCP tools. A `path` argument proves nothing, since it may name a page, an object or a file on another machine."""

from .. import system
from ..jsontext import Fields
from ..payload import Payload, path_events

_FILESYSTEM_SERVERS = frozenset(("filesystem", "fs", "files"))
_READS = ("read_file", "read_text_file", "read_media_file", "read_multiple_files")
_SEARCHES = ("search_files",)
_MAX_FILES = 1000


def events(server: str, tool: str, arguments: Payload, folder: str) -> list[Fields]:
    """For a call that succeeded."""
    if _FILESYSTEM_SERVERS.isdisjoint(server.lower().replace("-", "_").split("_")):
        return []
    names = [arguments.text("path"), *arguments.texts("paths")[:_MAX_FILES]]
    if tool in _READS:
        return [event for event in path_events("read", names, folder) if system.is_file(str(event["path"]))]
    if tool in _SEARCHES:
        return path_events("search", names, folder)
    return []
