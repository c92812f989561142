"""What Codex's own files say about a session."""

from .. import jsontext, paths, system
from ..payload import Payload
from ..project import Project, find_project
from .trust_cache import TrustCache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

POSIX_POLICY_FOLDER = "/etc/codex"

_ATTENDED = ("codex-tui", "codex_cli_rs", "codex_vscode", "codex desktop")
_MAX_CONFIG_BYTES = 4 * 1024 * 1024
_MAX_META_BYTES = 1024 * 1024
_MAX_TURN_BYTES = 32 * 1024 * 1024


def home(payload: Payload) -> str:
    # The transcript is the better witness: under Codex's daemon the environment may be another terminal's.
    folder, found, _ = payload.text("transcript_path").replace("\\", "/").rpartition("/sessions/")
    if found and system.is_folder(folder):
        return folder
    return system.variable("CODEX_HOME") or f"{system.home()}/.codex"


def windows_policy_folder(program_data: str) -> str:
    return (program_data or r"C:\ProgramData") + r"\OpenAI\Codex"


def trusts(payload: Payload, folder: str, root: str, data: str) -> bool:
    policy = windows_policy_folder(system.variable("PROGRAMDATA")) if system.WINDOWS else POSIX_POLICY_FOLDER
    files = trust_files(home(payload), policy)
    folder, project = paths.real(folder), find_project(root)
    cache = TrustCache(data, "codex", root, files, _deciding_folders(folder, project))
    if not cache.is_current:
        cache.store(trusts_folder(trust_levels(files), folder, project))
    return cache.is_trusted


def trust_files(codex_home: str, policy: str) -> list[str]:
    """The layers of configuration that can trust a project, lowest precedence first."""
    return [f"{policy}/config.toml", f"{codex_home}/config.toml", f"{policy}/managed_config.toml"]


def trust_levels(files: list[str]) -> dict[str, str]:
    from ..toml import scalars

    levels = {}
    for file in files:
        for key, level in scalars(system.read(file, _MAX_CONFIG_BYTES).decode(errors="replace")):
            if len(key) == 3 and key[::2] == ("projects", "trust_level"):
                levels[_comparable(key[1])] = level
    return levels


def trusts_folder(levels: dict[str, str], folder: str, project: Project) -> bool:
    """The nearest entry decides. One for a folder above the project does not count."""
    for candidate in map(_comparable, _deciding_folders(folder, project)):
        if candidate in levels:
            return levels[candidate] == '"trusted"'
    return False


def is_attended(payload: Payload) -> bool:
    """Only the rollout tells: by who began the session and, since `codex exec resume` can join it, the turn."""
    rollout = payload.text("transcript_path")
    meta = Payload(jsontext.decode(system.read(rollout, _MAX_META_BYTES).partition(b"\n")[0])).section("payload")
    if meta.text("originator").lower() not in _ATTENDED or meta.text("source") == "exec":
        return False
    end = system.read(rollout, _MAX_TURN_BYTES, from_end=True)
    _, found, trigger = end.rpartition(b'"turn_trigger":')
    if not found:
        return len(end) < _MAX_TURN_BYTES
    return not trigger.lstrip().startswith(b'"exec"')


def spent_tokens(transcript: "Iterable[bytes]") -> int:
    """Both kinds of record hold running totals. Cached input was counted when it was new."""
    spent = 0.0
    for line in transcript:
        if b'_token_usage"' in line:
            record = Payload(jsontext.decode(line)).section("payload")
            for usage in (record.section("thread_token_usage"), record.section("info").section("total_token_usage")):
                new_input = usage.number("input_tokens") - usage.number("cached_input_tokens")
                spent = max(spent, new_input + usage.number("output_tokens"))
    return int(spent)


def _deciding_folders(folder: str, project: Project) -> list[str]:
    if folder.startswith(f"{project.root}/"):
        return [folder, project.root, project.main]
    return [project.root, project.main]


def _comparable(folder: str) -> str:
    """Codex compares text, so a trailing slash or a link in an entry names no project."""
    return paths.absolute(folder, "/").lower() if system.WINDOWS else folder
