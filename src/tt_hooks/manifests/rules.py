"""The `[[rule]]` tables of a tt.toml."""

from dataclasses import dataclass

from tt_hooks.documents import Document
from tt_hooks.documents.tables import ConfigTable
from tt_hooks.errors import TtError
from tt_hooks.runtime.learnings import globs
from tt_hooks.runtime.project import MAX_RULE_FILE_BYTES
from tt_hooks.runtime.rules import LISTS, MAX_ENTRIES, MAX_ENTRY, MAX_NAME, MAX_RULES, is_name
from tt_hooks.runtime.shell.outcomes import plain_words


@dataclass(frozen=True)
class Rule:
    name: str
    when_edited: tuple[str, ...]
    read_first: tuple[str, ...]
    then_run: tuple[str, ...]


def rules_in(document: Document) -> tuple[Rule, ...]:
    def mistake(reason: str, hint: str) -> TtError:
        return TtError(reason, file=document.path, line=document.line("rule"), hint=hint)

    tables = document.data.get("rule", [])
    if not isinstance(tables, list):
        raise mistake("`rule` is not a list of tables", "Start each with [[rule]], in double brackets.")
    if len(tables) > MAX_RULES:
        raise mistake(f"it has more than {MAX_RULES} rules", "Merge or remove some.")
    if tables and len(document.text.encode(document.encoding, "replace")) > MAX_RULE_FILE_BYTES - len(b"\xff\xfe\0\0"):
        limit = f"{MAX_RULE_FILE_BYTES // 1024} KiB"
        raise mistake(f"the hook reads no rules from a file of more than {limit}", "Move long commands into scripts.")
    rules: dict[str, Rule] = {}
    for index in range(len(tables)):
        table = ConfigTable(document, ("rule", index), ("name", *LISTS))
        rule = _rule(table)
        if rule.name in rules:
            raise table.mistake("name", f"two rules are named `{rule.name}`", "Rename one: turns are counted by name.")
        rules[rule.name] = rule
    return tuple(rules.values())


def _rule(table: ConfigTable) -> Rule:
    name = table.text("name", "tests")
    if name is None:
        raise table.mistake(None, "this rule has no `name`", 'Write name = "tests".')
    if not is_name(name):
        raise table.mistake("name", f"`name` is not one line of at most {MAX_NAME} characters", "Shorten it.")
    when_edited, read_first = _paths(table, "when_edited", '"src/**"'), _paths(table, "read_first", '"docs/api.md"')
    rule = Rule(name, when_edited, read_first, _commands(table))
    if not rule.when_edited:
        raise table.mistake(None, f"the rule `{name}` has no `when_edited`", 'Write when_edited = ["src/**"].')
    if not rule.read_first and not rule.then_run:
        hint = 'Write then_run = ["pytest"] or read_first = ["docs/api.md"].'
        raise table.mistake(None, f"the rule `{name}` asks for nothing", hint)
    return rule


def _entries(table: ConfigTable, key: str, example: str) -> tuple[str, ...]:
    entries = table.texts(key, example)
    if len(entries) > MAX_ENTRIES:
        raise table.mistake(key, f"`{key}` has more than {MAX_ENTRIES} entries", "Split the rule.")
    for index, entry in enumerate(entries):
        if not entry.strip() or len(entry) > MAX_ENTRY or not entry.isprintable():
            reason = f"each entry of `{key}` must be one line of 1 to {MAX_ENTRY} characters"
            raise table.mistake(key, reason, f"Write {key} = [{example}].", index)
    return entries


def _paths(table: ConfigTable, key: str, example: str) -> tuple[str, ...]:
    patterns = _entries(table, key, example)
    for index, pattern in enumerate(patterns):
        names = pattern.removeprefix("./").split("/")
        if pattern.startswith(("/", "~/")) or pattern[1:3] == ":/" or "\\" in pattern or {".", ".."} & {*names}:
            hint = f'Start at the project\'s root and use forward slashes, as in {example}, or write "**" for any file.'
            raise table.mistake(key, f"`{pattern}` is not a path inside the project", hint, index)
        if feature := globs.unsupported(pattern):
            raise table.mistake(key, f"`{pattern}` has {feature}", "Use *, **, ?, [a-z] and {a,b}.", index)
    return patterns


def _commands(table: ConfigTable) -> tuple[str, ...]:
    commands = _entries(table, "then_run", '"pytest"')
    for index, command in enumerate(commands):
        if not plain_words(command):
            hint = 'Give a program and its first arguments, as in "npm test". For two commands, write two rules.'
            raise table.mistake("then_run", f"`{command}` is not one plain command", hint, index)
    return commands
