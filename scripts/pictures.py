"""Takes the pictures in docs/images: python scripts/pictures.py

tt is installed in a scratch home, its hooks are sent a few sessions' events, and `tt watch` and `tt doctor` are then
captured from tmux. Needs git and tmux. No host is started.
"""

import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
TT = (sys.executable, "-m", "tt_hooks")

_HOOK_FILES = {"claude": ".claude/skills/tt/hooks/hooks.json", "codex": ".codex/hooks.json"}
_READS = {
    "AGENTS.md": 0,
    "README.md": 3,
    "docs/api/orders.md": 9,
    "docs/api/webhooks.md": 2,
    "docs/architecture.md": 21,
    "docs/runbooks/rollback.md": 0,
    "src/shop/cart.py": 6,
    "src/shop/checkout.py": 14,
    "src/shop/tax.py": 1,
    "tests/test_checkout.py": 5,
}
_PALETTE = ("1b1e24", "ff8080", "5fcf8a", "edb650", "7aa2f7", "c79bf2", "56c8d8", "d5d8de")
_COLOURS = [tuple(bytes.fromhex(colour)) for colour in _PALETTE]
_THEME = TerminalTheme(_COLOURS[0], _COLOURS[-1], _COLOURS)
# Rich's own frame fetches a web font.
_SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
<style>
.{unique_id}-matrix {{ font: {char_height}px Menlo, Consolas, "DejaVu Sans Mono", monospace; }}
.{unique_id}-title {{ font: bold 18px sans-serif; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


class Studio:
    """A scratch user with one project and a tmux server of their own."""

    def __init__(self, home: Path) -> None:
        self.home, self.project = home, home / "shop"
        self._socket: Path | None = None
        self._variables = {"HOME": str(home), "PATH": str(home / "bin"), "LANG": "C.UTF-8", "SHELL": "/bin/sh"}
        for folder in ("bin", ".claude", ".codex"):
            (home / folder).mkdir()
        for program in ("git", "tmux", "sh", "sleep"):
            (home / "bin" / program).symlink_to(shutil.which(program) or sys.exit(f"{program} is not installed."))
        for path in _READS:
            self.write(f"shop/{path}", "text\n")
        self.run("git", "init", "--quiet")

    def write(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text, encoding="utf-8")

    def run(self, *argv: str, stdin: str = "") -> str:
        options = {"cwd": self.project, "env": self._variables, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(argv, input=stdin, check=True, **options).stdout

    def fire(self, host: str, event: str, **payload: object) -> None:
        """Starts the installed hook as the host would."""
        hook = json.loads((self.home / _HOOK_FILES[host]).read_bytes())["hooks"][event][0]["hooks"][0]
        argv = [hook["command"], *hook["args"]] if "args" in hook else ["sh", "-c", hook["command"]]
        common = {"hook_event_name": event, "session_id": f"{host}-1", "cwd": str(self.project)}
        self.run(*argv, stdin=json.dumps(common | payload))

    def use(self, host: str, tool: str, **arguments: str) -> None:
        self.fire(host, "PostToolUse", tool_name=tool, tool_input=arguments)

    def tmux(self, *arguments: str) -> str:
        return self.run("tmux", "-u", "-f", "/dev/null", "-S", str(self._socket), *arguments)

    @contextmanager
    def terminal(self, command: str, width: int, height: int) -> Iterator[None]:
        self._socket = self.home / f"{command}.socket"
        shell = ("sh", "-c", '"$@"; sleep 60', "sh")
        self.tmux("new-session", "-d", "-x", str(width), "-y", str(height), *shell, *TT, command)
        try:
            yield
        finally:
            self.tmux("kill-server")

    def wait_for(self, pattern: str) -> None:
        deadline = time.monotonic() + 30
        while not re.search(pattern, screen := self.tmux("capture-pane", "-p")):
            if time.monotonic() > deadline:
                sys.exit(f"{pattern!r} never appeared in:\n{screen}")
            time.sleep(0.1)

    def photograph(self, command: str) -> None:
        screen = Text.from_ansi(self.tmux("capture-pane", "-p", "-e").rstrip())
        console = Console(record=True, width=max(line.cell_len for line in screen.split()) + 1, file=io.StringIO())
        console.print(screen)
        picture = console.export_svg(title=f"tt {command}", theme=_THEME, code_format=_SVG, unique_id=command)
        (IMAGES / f"{command}.svg").write_text(picture, encoding="utf-8")


def watch(studio: Studio) -> None:
    for path, reads in _READS.items():
        for _ in range(reads):
            studio.use("claude", "Read", file_path=path)
    studio.fire("claude", "Stop")
    studio.fire("codex", "SessionStart", source="startup")
    with studio.terminal("watch", 110, 23):
        studio.wait_for("Codex")
        studio.fire("codex", "UserPromptSubmit")
        studio.use("codex", "Bash", command="rg -n total src/shop && cat docs/api/orders.md")
        studio.fire("claude", "UserPromptSubmit")
        studio.fire("claude", "SubagentStart", agent_type="reviewer")
        studio.use("claude", "Read", file_path="docs/architecture.md")
        studio.use("claude", "Edit", file_path="src/shop/cart.py")
        studio.fire("claude", "PostToolUseFailure", tool_name="Bash", error="Exit code 1")
        time.sleep(3)
        studio.use("claude", "Skill", skill="changelog")
        studio.use("claude", "Edit", file_path="src/shop/checkout.py")
        studio.use("claude", "Bash", command="pytest")
        studio.wait_for("command +pass")
        studio.photograph("watch")


def doctor(studio: Studio) -> None:
    """Adds two common faults: a script that has moved, and a hook that nobody reviewed."""
    moved = {"hooks": [{"type": "command", "command": "sh ~/hooks/guard.sh"}]}
    studio.write(".claude/settings.json", json.dumps({"hooks": {"UserPromptSubmit": [moved]}}, indent=2))
    codex = json.loads((studio.home / _HOOK_FILES["codex"]).read_bytes())
    codex["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "git status --short >&2"}]})
    studio.write(_HOOK_FILES["codex"], json.dumps(codex, indent=2))
    with studio.terminal("doctor", 110, 60):
        studio.wait_for(r"\d+ passed")
        studio.photograph("doctor")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="tt-") as scratch:
        set_up = Studio(Path(scratch).resolve())
        set_up.run(*TT, "install", "--yes", "--trust")
        watch(set_up)
        doctor(set_up)
