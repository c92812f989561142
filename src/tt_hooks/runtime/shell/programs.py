"""What well-known programs do with their arguments. A program that is not named here reads nothing."""

from .. import paths, system
from ..project import find_project
from .effects import Effects, Input, Result
from .nodes import UNKNOWN

_PAGER = "-b -h -j -k -o -O -p -P -t -T -x -y -z --pattern --log-file"
_BAT = "-l -r -H -m --language --line-range --highlight-line --style --theme --color --paging --tabs --file-name --wrap"
_AWK = "-F -v -f -e -i -l --field-separator --assign --file --source --include"
_SED = "-e -f -l --expression --file --line-length"
_GREP = (
    "-e -f -m -A -B -C -d -D --regexp --file --max-count --after-context --before-context --context --include "
    "--exclude --exclude-dir --exclude-from --directories --devices --binary-files --label"
)
_RIPGREP = (
    "-e -f -g -t -T -m -A -B -C -d -E -j -M -r --regexp --file --glob --iglob --type --type-not --type-add --max-count "
    "--after-context --before-context --context --max-depth --encoding --threads --max-columns --replace --sort "
    "--sortr --color --colors --max-filesize --ignore-file --pre --pre-glob --engine --path-separator"
)
_FD = "-e -t -E -d -S -j -c --extension --type --exclude --max-depth --min-depth --size --color --changed-within"

# Each program maps to its options that take a value. An option that takes two is listed twice.
# Every operand of these is a file that they read.
_READERS = {
    "cat": "",
    "zcat": "",
    "rev": "",
    "tac": "-s --separator",
    "head": "-n -c --lines --bytes",
    "tail": "-n -c -s --lines --bytes --sleep-interval --pid",
    "nl": "-b -d -f -h -i -l -n -s -v -w --body-numbering --number-format --number-separator --number-width",
    "less": _PAGER,
    "more": "-n --lines",
    "bat": _BAT,
    "batcat": _BAT,
    "cut": "-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter",
    "sort": "-k -t -o -S -T --key --field-separator --output --buffer-size --temporary-directory",
    "paste": "-d --delimiters",
    "join": "-a -e -j -o -t -v -1 -2",
    "column": "-c -s -o -N --separator --output-separator",
    "fold": "-w --width",
    "fmt": "-w -p -g --width --prefix",
    "pr": "-h -l -o -w -N --header",
    "expand": "-t --tabs",
    "strings": "-n -t -e --bytes --radix --encoding",
    "od": "-A -j -N -t",
    "hexdump": "-e -f -n -s",
    "base64": "-w -o --wrap",
    "iconv": "-f -t -o --from-code --to-code --output",
    "diff": "-C -U -F -I -L -x -X -W --label --exclude --exclude-from --ignore-matching-lines",
    "cmp": "-i -n",
    "comm": "",
}
# A second operand is where these write.
_CONVERTERS = {"uniq": "-f -s -w", "xxd": "-c -g -l -s -o -n"}
# These read standard input only.
_FILTERS = ("tr", "tee", "read", "mapfile", "readarray")
# The first operand of these is a script. Then come the options that give the script instead, and those that mean
# that the files are changed or ignored.
_INTERPRETERS = {
    "sed": (_SED, "-e -f --expression --file", "-i -I --in-place"),
    "awk": (_AWK, "-f -e --file --source", "-i --include"),
    "jq": (
        "-L --indent --arg --arg --argjson --argjson --slurpfile --slurpfile --rawfile --rawfile",
        "",
        "-n --null-input --args --jsonargs",
    ),
    "yq": ("-o -p -I --output-format --input-format --indent", "", "-i --inplace --in-place -n --null-input"),
}
_GREPS = {"grep": _GREP, "rg": _RIPGREP, "ag": "-A -B -C -G -m --ignore --depth", "ack": "-A -B -C -m --ignore-dir"}
_ALIASES = {
    "gsed": "sed",
    "gawk": "awk",
    "mawk": "awk",
    "nawk": "awk",
    "egrep": "grep",
    "fgrep": "grep",
    "fdfind": "fd",
}


class Arguments:
    """A command line, split as getopt would. With `leading_only`, the first operand ends the options."""

    def __init__(self, words: list[str], valued: str, leading_only: bool = False) -> None:
        self.options: dict[str, str] = {}
        self.operands: list[str] = []
        takes_value = valued.split()
        pending = words[::-1]
        while pending:
            word = pending.pop()
            if word == "--":
                break
            if word.startswith("-") and word != "-":
                self._option(word, takes_value, pending)
            else:
                self.operands.append(word)
                if leading_only:
                    break
        self.operands += pending[::-1]

    def has(self, names: str) -> bool:
        return any(name in self.options for name in names.split())

    def _option(self, word: str, takes_value: list[str], pending: list[str]) -> None:
        if word.startswith("--"):
            name, _, value = word.partition("=")
        else:
            # In a cluster such as `-nA3`, the first letter that takes a value takes the rest of the word.
            last = next((at for at in range(1, len(word)) if "-" + word[at] in takes_value), len(word) - 1)
            self.options.update({"-" + letter: "" for letter in word[1:last]})
            name, value = "-" + word[last], word[last + 1 :]
        for _ in range(0 if value else takes_value.count(name)):
            value = pending.pop() if pending else ""
        self.options[name] = value


def is_file_tool(name: str) -> bool:
    return name == "git" or any(name in table for table in (_READERS, _FILTERS, _INTERPRETERS, _GREPS))


def run(name: str, words: list[str], folder: str, stdin: Input | None, effects: Effects) -> Result:
    """Records what one program does to files."""
    name = _ALIASES.get(name, name)
    if "--help" in words or "--version" in words:
        return Result()
    if name in _READERS:
        # In `tail +5` and `less +G`, the plus starts an option.
        files = [word for word in Arguments(words, _READERS[name]).operands if not word.startswith("+")]
        status = effects.read(files, folder, stdin)
        output = stdin.text if stdin and name == "cat" and not words else UNKNOWN
        return Result(None if status and name in ("diff", "cmp") else status, output)
    if name in _CONVERTERS:
        return Result(effects.read(Arguments(words, _CONVERTERS[name]).operands[:1], folder, stdin))
    if name in _FILTERS:
        effects.read([], folder, stdin)
    elif name in _INTERPRETERS:
        _interpreter(name, words, folder, stdin, effects)
    elif name in _GREPS:
        _grep(name, Arguments(words, _GREPS[name]), folder, stdin, effects)
    elif name == "git":
        return _git(Arguments(words, "-C -c --git-dir --work-tree", leading_only=True), folder, effects)
    else:
        return _other(name, words, folder, stdin, effects)
    return Result()


def _interpreter(name: str, words: list[str], folder: str, stdin: Input | None, effects: Effects) -> None:
    valued, gives_script, not_reading = _INTERPRETERS[name]
    arguments = Arguments(words, valued)
    if not arguments.has(not_reading):
        effects.read(arguments.operands[0 if arguments.has(gives_script) else 1 :], folder, stdin)


def _grep(name: str, arguments: Arguments, folder: str, stdin: Input | None, effects: Effects) -> None:
    lists_names = name == "rg" and arguments.has("--files")
    places = arguments.operands[0 if lists_names or arguments.has("-e -f --regexp --file") else 1 :]
    recursive = arguments.has("-r -R --recursive") if name == "grep" else lists_names or not stdin
    effects.search(places or ["."] * recursive, folder)
    if not lists_names:
        effects.read(places, folder, stdin)


def _git(arguments: Arguments, folder: str, effects: Effects) -> Result:
    folder = paths.absolute(arguments.options.get("-C", "."), folder)
    action, *words = arguments.operands or [""]
    match action:
        case "show" | "cat-file" if not (shown := Arguments(words, "")).has("-e -t -s"):
            # In `revision:path` the path starts at the top of the checkout, unless it starts with a dot.
            root = find_project(folder).root
            for name in [word.rpartition(":")[2] for word in shown.operands if ":" in word]:
                effects.read([name], folder if name.startswith(("./", "../")) else root)
        case "blame" | "annotate":
            effects.read(Arguments(words, "-L -S --contents --ignore-revs-file").operands[-1:], folder)
        case "grep":
            # Revisions and patterns can stand where paths do.
            found = Arguments(words, "-e -f -m -A -B -C --max-depth")
            places = [paths.absolute(name, folder) for name in found.operands[0 if found.has("-e -f") else 1 :]]
            _grep("rg", Arguments(["", *filter(system.exists, places)], ""), folder, None, effects)
        case "rev-parse" if words == ["--show-toplevel"] and UNKNOWN not in folder:
            return Result(True, find_project(folder).root)
    return Result()


def _other(name: str, words: list[str], folder: str, stdin: Input | None, effects: Effects) -> Result:
    match name:
        case "find":
            words = words[words[:1] in (["-L"], ["-H"], ["-P"]) :]
            count = next((at for at, word in enumerate(words) if word.startswith(("-", "(", "!"))), len(words))
            effects.search(words[:count] or ["."], folder)
        case "fd":
            effects.search(Arguments(words, _FD).operands[1:] or ["."], folder)
        case "dd":
            effects.read([word[3:] for word in words if word.startswith("if=")], folder, stdin)
        case "perl":
            arguments = Arguments(words, "-e -E -I -M -i", leading_only=True)
            if arguments.has("-n -p") and not arguments.has("-i"):
                effects.read(arguments.operands[0 if arguments.has("-e -E") else 1 :], folder, stdin)
        case "ls":
            # Given files, it prints their names, which `xargs` or a loop may then read.
            if words and all(system.is_file(paths.absolute(word, folder)) for word in words):
                return Result(True, "\n".join(words))
        case "apply_patch" | "applypatch":
            from ..patches import patched_files

            piped = stdin.text if stdin else ""
            effects.edit(patched_files(words[0] if words else piped), folder)
    return Result()
