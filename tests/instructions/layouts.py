"""Files of instructions in every arrangement that some host treats differently. Each holds a word of its own."""

import json
import random
import re
from typing import NamedTuple

TOUCHED = "src/deep/a.ts"
NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")

_MENTIONS = {
    "line": "@{}",
    "dotted": "@./{}",
    "sentence": "See @{} first",
    "item": "- @{}",
    "stop": "See @{}.",
    "comma": "See @{}, then go.",
    "bracket": "(see @{})",
    "tight": "(@{})",
    "section": "@{}#top",
    "two words": "@{}",
    "bold": "**@{}**",
    "span": "`see @{} here`",
    "comment": "<!-- @{} -->",
    "fenced": "```\n@{}\n```",
    "tildes": "~~~\n@{}\n~~~",
    "indented": "Code:\n\n    @{}",
    "address": "me@{}",
    "link": "[it]({})",
    "hop1": "@{}",
}
_SCOPES = {
    "none": "description: x",
    "list": 'KEY:\n  - "src/**/*.ts"',
    "flow": 'KEY: ["lib/**", "src/**"]',
    "commas": 'KEY: "lib/**, src/**"',
    "bare": "KEY: src/**",
    "bare-star": "KEY: **/*.ts",
    "braces": 'KEY: "src/**/*.{ts,js}"',
    "folder": "KEY: src",
    "inner-folder": "KEY: deep",
    "name": "KEY: a.ts",
    "suffix": 'KEY: "*.ts"',
    "anchored": 'KEY: "/src/**"',
    "shallow": 'KEY: "src/*.ts"',
    "other": 'KEY: "lib/**"',
    "dot": 'KEY: "./src/**"',
    "negated": 'KEY: ["src/**", "!src/deep/a.ts"]',
    "negated-file": 'KEY: ["src/**/*.ts", "!src/deep/a.ts"]',
    "inner-glob": 'KEY: "deep/**"',
    "all": 'KEY: "**"',
    "all-files": 'KEY: "**/*"',
    "empty": "KEY: []",
    "star-item": "KEY:\n  - **/*.py",
    "globs": 'globs: "lib/**"',
}


class Layout(NamedTuple):
    files: dict
    """What follows each file's word, or its front matter and that. None makes it empty."""
    start: str = ""
    settings: tuple = ()


def word(name):
    return f"WORD{name.encode().hex()}X"


def lay(machine, layout):
    machine.write(f"project/{TOUCHED}", "code\n")
    for name, text in layout.files.items():
        head, body = text if isinstance(text, tuple) else ("", text)
        machine.write(name, "" if text is None else f"{head}{word(name)}\n\n{body}\n")
    for name, content in layout.settings:
        machine.write(name, content)


def seen(layout, requests):
    """For each file that reached the model, whether it did so at the start or on the touch."""
    first, every = json.dumps(requests[0]), json.dumps(requests)
    return {name: "start" if word(name) in first else "touch" for name in layout.files if word(name) in every}


def last_line_seen(requests):
    return max(map(int, re.findall(r"line (\d+) ends", json.dumps(requests))))


def _imports(parent):
    folder = parent.removesuffix(".md").lower()
    mentions = [form.format(f"{folder}/{name}.md".replace(" ", "\\ ")) for name, form in _MENTIONS.items()]
    others = [f"@{folder}/data.json", f"@{folder}/missing.md", f"@../{folder}-above.md", f"@~/{folder}-home.md"]
    files = {f"project/{folder}/{name}.md": "" for name in _MENTIONS}
    files |= {f"project/{folder}/hop{number}.md": f"@hop{number + 1}.md" for number in range(1, 8)}
    files |= dict.fromkeys((f"project/{folder}/data.json", f"home/{folder}-above.md", f"home/{folder}-home.md"), "")
    return files | {f"project/{parent}": "\n\n".join(mentions + others)}


def _rules(folder, key, suffix):
    files = {
        f"{folder}/{name}{suffix}": (f"---\n{head.replace('KEY', key)}\n---\n", "") for name, head in _SCOPES.items()
    }
    scoped = f'---\n{key}: "src/**"\n---\n'
    return files | {
        f"{folder}/sub/plain{suffix}": "",
        f"{folder}/wrong.mdc": "",
        f"{folder}/wrong-name.md": "",
        f"{folder}/bom{suffix}": ("\ufeff" + scoped, ""),
        f"{folder}/crlf{suffix}": (scoped.replace("\n", "\r\n"), ""),
        f"{folder}/importing{suffix}": (scoped, "@part.txt"),
        f"{folder}/part.txt": "",
    }


_ROOT_ONLY = ("CLAUDE.local.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md", ".claude/rules/r.md")
_ROOT_ONLY += (".github/instructions/r.instructions.md",)
_PERSONAL = (".claude/CLAUDE.md", ".claude/rules/r.md", ".codex/AGENTS.md", ".gemini/GEMINI.md")
_PERSONAL += (".copilot/copilot-instructions.md", ".copilot/instructions/r.instructions.md")
_FOLDERS = ("home", "project", "project/src", "project/src/deep", "project/lib")
_EVERYWHERE = {f"{folder}/{name}": "" for folder in _FOLDERS[1:] for name in (*NAMES, *_ROOT_ONLY)}
_EVERYWHERE |= {f"home/{name}": "" for name in (*NAMES, *_PERSONAL)}
_FROM_HOME = {f"home/{name}": f"@~/{number}.md @near{number}.md" for number, name in enumerate(_PERSONAL)}
_FROM_HOME |= {f"home/{number}.md": "" for number in range(len(_PERSONAL))}
_FROM_HOME |= {f"home/{name.rpartition('/')[0]}/near{number}.md": "" for number, name in enumerate(_PERSONAL)}

LAYOUTS = {
    "root": Layout(
        _EVERYWHERE
        | _FROM_HOME
        | _imports("CLAUDE.md")
        | _imports("GEMINI.md")
        | _rules("project/.claude/rules", "paths", ".md")
        | _rules("project/.github/instructions", "applyTo", ".instructions.md")
        | {"project/src/CLAUDE.md": "@../shared.md @own.md", "project/shared.md": "", "project/src/own.md": ""}
        | {"home/.claude/rules/scoped.md": ('---\npaths: "src/**"\n---\n', "")}
    ),
    "subfolder": Layout(
        _EVERYWHERE
        | {f"project/{name}": f"@docs/{name}.txt @src/{name}.txt" for name in NAMES}
        | {f"project/{folder}/{name}.txt": "" for name in NAMES for folder in ("docs", "src")}
        | {"project/.claude/rules/scoped.md": ('---\npaths: "src/deep/**"\n---\n', "")}
        | {"project/src/.claude/rules/scoped.md": ('---\npaths: "deep/*.ts"\n---\n', "")}
        | {"project/.github/instructions/scoped.instructions.md": ('---\napplyTo: "src/deep/**"\n---\n', "")}
        | {"project/src/AGENTS.override.md": None, "home/.codex/AGENTS.override.md": None},
        "src",
    ),
    "shared": Layout(
        {"project/AGENTS.md": "@docs/b.md", "project/docs/b.md": "", "project/CLAUDE.md": None}
        | {"project/src/AGENTS.md": "", "project/src/deep/AGENTS.md": "", "project/src/deep/CLAUDE.md": ""}
        | {"home/.claude/CLAUDE.md": "", "project/.claude/rules/r.md": "", "project/.claude/AGENTS.md": ""}
    ),
    "fallback": Layout(
        {"project/AGENTS.md": "", "project/lib/CLAUDE.md": "", "project/src/CLAUDE.md": "", "project/src/AGENTS.md": ""}
        | {"project/src/deep/AGENTS.md": "", "home/AGENTS.md": ""}
    ),
    "hidden": Layout({"project/AGENTS.md": "", "project/AGENTS.override.md": "", "home/CLAUDE.md": ""}),
    "settings": Layout(
        {"project/CLAUDE.md": "@AGENTS.md", "project/AGENTS.md": "", "project/GEMINI.md": "", "project/src/TEAM.md": ""}
        | {"project/.claude/rules/out.md": "", "project/.claude/rules/in.md": "", "project/src/deep/TEAM.md": ""},
        start="src",
        settings=(
            ("home/.claude/settings.json", {"claudeMdExcludes": ["**/rules/out.md"]}),
            ("project/.codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]\n'),
            ("project/src/.gemini/settings.json", {"context": {"fileName": ["AGENTS.md", "TEAM.md"]}}),
        ),
    ),
}


def seeded(seed):
    chance = random.Random(seed)
    names = [f"{folder}/{name}" for folder in _FOLDERS for name in (*NAMES, "AGENTS.override.md", "CLAUDE.local.md")]
    files = {name: chance.choice(["", "", "@AGENTS.md", None]) for name in names if chance.random() < 0.4}
    return Layout(files, chance.choice(["", "src"]))
