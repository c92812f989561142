"""What Codex's own files say about a session."""

from .. import jsontext, paths, system
from ..payload import Payload
from ..project import find_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# A subagent has a rollout of its own, which its parent's id does not name.
TRANSCRIPTS = ("sessions/*/*/*/rollout-*-{session}.jsonl",)

_ATTENDED = ("codex-tui", "codex_cli_rs", "codex_vscode", "codex desktop")
_MAX_CONFIG_BYTES = 4 * 1024 * 1024
_MAX_META_BYTES = 1024 * 1024
_MAX_TURN_BYTES = 32 * 1024 * 1024


def home(payload: Payload) -> str:
    # The transcript is the better witness: under Codex's daemon the environment may be another terminal's.
    folder, found, _ = payload.text("transcript_path").replace("\\", "/").rpartition("/sessions/")
    return folder if found and system.is_folder(folder) else system.variable("CODEX_HOME") or f"{system.home()}/.codex"


def trusts(payload: Payload, root: str) -> bool:
    from ..toml import scalars

    text = system.read(f"{home(payload)}/config.toml", _MAX_CONFIG_BYTES).decode(errors="replace")
    levels = {
        _comparable(key[1]): level
        for key, level in scalars(text)
        if len(key) == 3 and key[::2] == ("projects", "trust_level")
    }
    here = paths.real(payload.folder)
    folders = [here] * f"{here}/".startswith(f"{root}/") + [root, find_project(root).main]
    return next(filter(None, map(levels.get, map(_comparable, folders))), None) == '"trusted"'


def is_attended(payload: Payload) -> bool:
    """Only the rollout tells: by who began the session and, since `codex exec resume` can join it, the turn."""
    rollout = payload.text("transcript_path")
    meta = Payload(jsontext.decode(system.read(rollout, _MAX_META_BYTES).partition(b"\n")[0])).section("payload")
    if meta.text("originator").lower() not in _ATTENDED or meta.text("source") == "exec":
        return False
    end = system.read(rollout, _MAX_TURN_BYTES, from_end=True)
    _, found, trigger = end.rpartition(b'"turn_trigger":')
    return not trigger.lstrip().startswith(b'"exec"') if found else len(end) < _MAX_TURN_BYTES


def takes_context_at_stop() -> bool:
    return False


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


def _comparable(folder: str) -> str:
    folder = paths.normal(paths.absolute(folder, "/"))
    return folder.lower() if system.WINDOWS else folder
