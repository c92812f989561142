"""Which folders the user has told Gemini CLI to trust."""

from .. import comments, jsontext, paths, system
from ..payload import Payload
from ..project import full_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

FOLDER = ".gemini"
HOME_VARIABLE = "GEMINI_CLI_HOME"
LEVELS = ("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")

_MAX_BYTES = 4 * 1024 * 1024


def trust_file(variable: "Callable[[str], str]", home: str) -> str:
    usual = f"{variable(HOME_VARIABLE) or home}/{FOLDER}/trustedFolders.json"
    return variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or usual


def trusts(folder: str, variable: "Callable[[str], str]", home: str, asks: bool | None = None) -> bool:
    """`asks` says whether folder trust is switched on, where the caller has read the settings."""
    chosen = variable("GEMINI_CLI_TRUST_WORKSPACE")
    if variable("GEMINI_RESTRICTED_MODE") == "true" or chosen == "false":
        return False
    if chosen == "true" or asks is False or _is_listed(folder, _read(trust_file(variable, home))):
        return True
    if asks:
        return False
    settings = Payload(_read(f"{variable(HOME_VARIABLE) or home}/{FOLDER}/settings.json"))
    return settings.section("security").section("folderTrust").is_false("enabled")


def _is_listed(folder: str, rules: object) -> bool:
    """Of the rules that cover a folder, the longest decides."""
    if not isinstance(rules, dict):
        return False
    around, longest, is_trusted = paths.lineage(_comparable(folder)), -1, False
    for path, level in rules.items():
        covered = paths.parent(paths.normal(full_path(path))) if level == "TRUST_PARENT" else path
        if level in LEVELS and len(path) > longest and _comparable(covered) in around:
            longest, is_trusted = len(path), level != "DO_NOT_TRUST"
    return is_trusted


def _comparable(path: str) -> str:
    real = paths.real(full_path(path))
    return real.lower() if system.IGNORES_CASE else real


def _read(path: str) -> object:
    content = system.read(path, _MAX_BYTES)
    return jsontext.decode(content) or jsontext.decode(comments.blanked(content.decode(errors="replace")).encode())
