"""The programs that start something else: wrappers, runners, interpreters and shells."""

WRAPPER = "wrapper"
"""Starts the rest of its arguments as a command."""
RUNNER = "runner"
"""The same, but it brings programs of its own, and may take a script."""
INTERPRETER = "interpreter"
SHELL = "shell"


class Usage:
    """How a launcher takes its arguments. Options and subcommands are separated by spaces.

    valued: options that take a value.
    inline: options after which no script is named.
    moves: options whose value is the folder to work in.
    separator: a word that ends its own arguments.
    missing_status: its exit status when the script is not there.
    own_path: whether it looks for the program elsewhere than on PATH.
    own_folder: whether it chooses the folder to work in.
    declarable: whether the script that it starts is found in a tt.toml's `run`. A change to this changes the
        commands that tt generates, and Codex's trust is their hash.
    """

    def __init__(
        self,
        role: str,
        valued: str = "",
        *,
        inline: str = "",
        moves: str = "",
        subcommands: str = "",
        needs_subcommand: bool = False,
        leading_operands: int = 0,
        separator: str = "",
        missing_status: int = 1,
        implied_suffixes: tuple[str, ...] = (),
        own_path: bool = False,
        own_folder: bool = False,
        declarable: bool = False,
    ) -> None:
        self.role, self.valued, self.inline, self.moves = role, valued, inline, moves
        self.subcommands, self.needs_subcommand = subcommands, needs_subcommand
        self.leading_operands, self.separator = leading_operands, separator
        self.missing_status, self.implied_suffixes = missing_status, implied_suffixes
        self.own_path, self.own_folder, self.declarable = own_path, own_folder, declarable


def _tool(
    subcommands: str, valued: str = "", *, inline: str = "", moves: str = "", separator: str = "", moved: bool = False
) -> Usage:
    """A project or environment manager."""
    return Usage(
        RUNNER,
        valued,
        inline=inline,
        moves=moves,
        subcommands=subcommands,
        needs_subcommand=True,
        separator=separator,
        own_folder=moved,
        declarable=True,
    )


_NODE = Usage(
    INTERPRETER,
    "-r --require --import --loader --experimental-loader --env-file -C --conditions --tsconfig -P --project",
    inline="-e --eval -p --print --run --test -v --version",
    implied_suffixes=(".js", ".json", ".node", ".ts"),
    declarable=True,
)
_SHELL_VALUED = "-o +o -O +O --rcfile --init-file"
_SHELL = Usage(SHELL, _SHELL_VALUED, inline="-c -s", missing_status=127, declarable=True)
_RARE_SHELL = Usage(SHELL, _SHELL_VALUED, inline="-c -s", missing_status=127)
_UV_VALUED = (
    "--with -w --with-editable --with-requirements --python -p --project --package --extra --group --only-group "
    "--no-group --env-file --from --index --index-url --extra-index-url --cache-dir --config-file --color"
)
_PACKAGE_RUNNER = Usage(RUNNER, "-p --package --prefix --cache --registry", inline="-c --call", declarable=True)
_CONDA = _tool("run", "-n --name -p --prefix -r --root-prefix", moves="--cwd")

LAUNCHERS = {
    "builtin": Usage(WRAPPER),
    "command": Usage(WRAPPER, inline="-v -V"),
    "exec": Usage(WRAPPER, "-a"),
    "busybox": Usage(WRAPPER, own_path=True),
    "env": Usage(WRAPPER, "-u --unset -P", moves="-C --chdir", declarable=True),
    "flock": Usage(WRAPPER, "-w --wait --timeout -E --conflict-exit-code", leading_operands=1),
    "nice": Usage(WRAPPER, "-n --adjustment", declarable=True),
    "nohup": Usage(WRAPPER),
    "setsid": Usage(WRAPPER),
    "stdbuf": Usage(WRAPPER, "-i -o -e"),
    "sudo": Usage(WRAPPER, "-u -g -p --user --group", inline="-i -s -l -e", moves="-D --chdir", own_path=True),
    "time": Usage(WRAPPER, "-f -o --format --output"),
    "timeout": Usage(WRAPPER, "-s --signal -k --kill-after", leading_operands=1, declarable=True),
    "xargs": Usage(WRAPPER, "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs"),
    "uv": Usage(
        RUNNER,
        _UV_VALUED,
        inline="-m --module",
        moves="--directory",
        subcommands="run",
        needs_subcommand=True,
        missing_status=2,
        declarable=True,
    ),
    "uvx": Usage(RUNNER, _UV_VALUED, moves="--directory", declarable=True),
    "npx": _PACKAGE_RUNNER,
    "bunx": _PACKAGE_RUNNER,
    "bundle": _tool("exec", "--gemfile"),
    "conda": _CONDA,
    "mamba": _CONDA,
    "micromamba": _CONDA,
    "hatch": _tool("run", "-e --env -p --project", moved=True),
    "mise": _tool("exec x", "-E --env -j --jobs", inline="-c --command", moves="-C --cd", separator="--"),
    "pdm": _tool("run", "-p --project --venv"),
    "pipenv": _tool("run"),
    "pixi": _tool("run", "-e --environment --manifest-path"),
    "pnpm": _tool("exec dlx", "--package", inline="-c -r --filter -F", moves="-C --dir"),
    "poetry": _tool("run", "-P --project", moves="-C --directory"),
    "rye": _tool("run", "--pyproject"),
    "yarn": Usage(RUNNER, "--cwd -p --package", subcommands="exec run dlx", own_folder=True, declarable=True),
    "python": Usage(INTERPRETER, "-W -X", inline="-c -m -V --version", missing_status=2, declarable=True),
    "node": _NODE,
    "tsx": _NODE,
    "ts-node": _NODE,
    "bun": Usage(
        INTERPRETER,
        "-r --preload --env-file",
        inline="-e --eval -p --print",
        moves="--cwd",
        subcommands="run",
        declarable=True,
    ),
    "deno": Usage(INTERPRETER, "-c --config --import-map --lock", subcommands="run", declarable=True),
    "lua": Usage(INTERPRETER, "-l", inline="-e -v", declarable=True),
    "perl": Usage(INTERPRETER, "-I", inline="-e -E -S", missing_status=2, declarable=True),
    "php": Usage(INTERPRETER, "-d -c", inline="-r", declarable=True),
    "pwsh": Usage(INTERPRETER, missing_status=64, declarable=True),
    "ruby": Usage(INTERPRETER, "-I -r -E", inline="-e -S", moves="-C", declarable=True),
    "sh": _SHELL,
    "bash": _SHELL,
    "dash": _SHELL,
    "zsh": _SHELL,
    "ash": _RARE_SHELL,
    "ksh": _RARE_SHELL,
}
ALIASES = {"py": "python", "pypy": "python", "nodejs": "node", "powershell": "pwsh", "gtimeout": "timeout"}
