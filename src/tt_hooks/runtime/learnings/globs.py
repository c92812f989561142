"""Globs as editors and .gitignore have them: `*`, `**`, `?`, `[a-z]` and `{a,b}`.

Routes are files called `[id].tsx`, and templates have `{{name}}`, so brackets and braces also stand for themselves.
"""

MAX_ALTERNATIVES = 100
MAX_LENGTH = 1000

_SIGNS = "*?[{"
_EXTENDED = ("*(", "?(", "+(", "@(", "!(")


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text or "{" in text


def fixed_folder(glob: str) -> str:
    """The folder above the first wildcard."""
    for sign in _SIGNS:
        glob = glob.partition(sign)[0]
    return glob.rpartition("/")[0]


def literal_part(glob: str) -> str:
    """The longest text that every path which it covers must hold."""
    if "[" in glob:
        glob = glob.partition("[")[0] + "*" + glob.rpartition("]")[2]
    return max(glob.replace("?", "*").replace("/", "*").split("*"), key=len)


def unsupported(glob: str) -> str:
    """What in it other tools would take for a pattern and tt does not, if anything."""
    if glob.startswith("!"):
        return "a leading ! to leave files out"
    if ")" in glob and any(opener in glob for opener in _EXTENDED):
        return "an extended glob such as @(a|b)"
    if "[:" in glob and ":]" in glob:
        return "a named class such as [:digit:]"
    if any(_is_range(part.partition("}")[0]) for part in glob.split("{")[1:]):
        return "a range such as {1..9}"
    if is_glob(glob) and len(glob) > MAX_LENGTH:
        return f"more than {MAX_LENGTH:,} characters"
    if _expand(glob) is None:
        return f"more than {MAX_ALTERNATIVES} alternatives"
    return ""


def alternatives(glob: str) -> list[str]:
    """The glob as it is written, and each one that its braces stand for."""
    return list(dict.fromkeys([glob, *(_expand(glob) or [])]))


def covers(glob: str, path: str) -> bool:
    """Whether one of the `alternatives` matches the path, or a folder above it. `*.ext` holds at any depth."""
    names = path.split("/")
    is_floating = "/" not in glob and ("*" in glob or "?" in glob)
    reached = set(range(len(names))) if is_floating else {0}
    for step in glob.split("/"):
        if step == "**":
            reached = set(range(min(reached), len(names) + 1))
        elif step:
            reached = {at + 1 for at in reached if at < len(names) and _fits(step, names[at])}
        if not reached:
            return False
    return True


def _is_range(inside: str) -> bool:
    first, dots, last = inside.partition("..")
    return bool(dots) and first.isalnum() and last.replace("..", "").isalnum()


def _expand(glob: str) -> list[str] | None:
    """None if there are too many."""
    if "," not in glob or len(glob) > MAX_LENGTH:
        return [glob]
    done: list[str] = []
    pending = [glob]
    while pending:
        text = pending.pop()
        if cuts := _first_group(text):
            before, after = text[: cuts[0]], text[cuts[-1] + 1 :]
            pending += [before + text[cuts[at] + 1 : cuts[at + 1]] + after for at in range(len(cuts) - 1)]
        else:
            done.append(text)
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            return None
    return done[::-1]


def _first_group(text: str) -> list[int]:
    """Where the first outermost braces with a choice in them open, have their commas, and close."""
    opened: list[list[int]] = []
    first: list[int] = []
    for at, sign in enumerate(text):
        if sign == "{":
            opened.append([at])
        elif sign == "," and opened:
            opened[-1].append(at)
        elif sign == "}" and opened:
            cuts = opened.pop()
            if len(cuts) > 1 and (not first or cuts[0] < first[0]):
                first = [*cuts, at]
    return first


def _fits(step: str, name: str) -> bool:
    if "?" in step or "[" in step:
        return _fits_by_character(list(step), name) or ("[" in step and _fits_by_character(_tokens(step), name))
    if "*" not in step:
        return step == name
    first, *middle, last = step.split("*")
    at = len(first)
    for piece in middle:
        if (at := name.find(piece, at)) < 0:
            return False
        at += len(piece)
    return name.startswith(first) and name[at:].endswith(last)


def _tokens(step: str) -> list[str]:
    """Its characters, with each class in brackets as one."""
    tokens, at = [], 0
    while at < len(step):
        end = at
        if step[at] == "[":
            # A class is never empty, so a `]` at its start is a member.
            first_member = at + 2 if step.startswith(("[!", "[^"), at) else at + 1
            end = max(at, step.find("]", first_member + 1))
        tokens.append(step[at : end + 1])
        at = end + 1
    return tokens


def _fits_by_character(tokens: list[str], name: str) -> bool:
    reached = {0}
    for token in tokens:
        if token == "*":
            reached = set(range(min(reached), len(name) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(name) and _takes(token, name[at])}
        if not reached:
            return False
    return len(name) in reached


def _takes(token: str, character: str) -> bool:
    if len(token) == 1:
        return token in ("?", character)
    is_negated = token[1] in "!^"
    members = token[2:-1] if is_negated else token[1:-1]
    while members:
        is_range = len(members) > 2 and members[1] == "-"
        width = 3 if is_range else 1
        if members[0] <= character <= members[width - 1]:
            return not is_negated
        members = members[width:]
    return is_negated
