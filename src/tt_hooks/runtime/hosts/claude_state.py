"""What Claude Code's own files say about a session."""

from .. import jsontext, paths, system
from ..payload import Payload
from ..project import Project, find_project
from .trust_cache import TrustCache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


LARGE_FILE_BYTES = 4 * 1024 * 1024


def trusts(folder: str, root: str, data: str, *, is_tool_call: bool) -> bool:
    """`claude -p` runs hooks in any folder, so being run proves nothing."""
    file = f"{system.variable('CLAUDE_CONFIG_DIR') or system.home()}/.claude.json"
    folders = _deciding_folders(paths.real(folder), find_project(root))
    cache = TrustCache(data, "claude", root, [file], folders)
    if not cache.is_current:
        # Only a whole search shows that there is still no entry. A stale no is safe, and ends at the next prompt.
        if is_tool_call and cache.was_refused and system.state_of(file, follow_links=True)[0] > LARGE_FILE_BYTES:
            return False
        from .claude_projects import look_up

        # Claude Code rewrites the file all through a session, but an entry seldom moves far.
        cache.store(*look_up(file, folders, near=cache.offset))
    return cache.is_trusted


def trusts_folder(file: str, folder: str, project: Project) -> bool:
    """What `trusts` answers for a session in this real folder, without the cache."""
    from .claude_projects import look_up

    return look_up(file, _deciding_folders(folder, project))[0]


def _deciding_folders(folder: str, project: Project) -> list[str]:
    """Trust in a parent folder stops at the edge of a repository."""
    inside = [up for up in paths.lineage(folder) if f"{up}/".startswith(f"{project.root}/")]
    around = [project.root, project.main] if project.is_repository else paths.lineage(project.root)
    return list(dict.fromkeys(inside + around))


def spent_tokens(transcript: "Iterable[bytes]") -> int:
    """Tokens read from the cache were counted when they were written to it."""
    by_reply = {}  # A reply takes a line for each of its blocks.
    for line in transcript:
        if b'"usage"' in line:
            message = Payload(jsontext.decode(line)).section("message")
            kinds = ("input_tokens", "cache_creation_input_tokens", "output_tokens")
            by_reply[message.text("id") or line] = sum(map(message.section("usage").number, kinds))
    return int(sum(by_reply.values()))
