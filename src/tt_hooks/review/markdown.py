"""A review as Markdown. Whatever a repository wrote stands in a code span."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tt_hooks.doctor.accepted.comparing import Difference
from tt_hooks.doctor.markdown import code_span
from tt_hooks.doctor.names import DECLARING_FILES
from tt_hooks.errors import place
from tt_hooks.learnings.changes import Changes
from tt_hooks.learnings.checking import HEADINGS, Flag
from tt_hooks.review import Review
from tt_hooks.review.declared import DeclaredCommands
from tt_hooks.review.dependents import Dependent, Reach
from tt_hooks.wording import age, count

_MOST_ENTRIES, _MOST_NAMES = 20, 6


def as_markdown(
    review: Review, base: str, changes: Changes, flags: Sequence[Flag], skipped: Sequence[str], root: Path
) -> str:
    sections = {heading: [_note(flag) for flag in flags if flag.kind is kind] for kind, heading in HEADINGS.items()}
    sections["Hooks that it changes"] = [_hook(difference, review.declared, root) for difference in review.hooks or ()]
    sections["Instructions that it changes"] = [f"- {code_span(path)}" for path in review.instructions]
    gaps = list(_gaps(review, changes, skipped))
    blocks = [f"### tt check: {count(len(changes.files), 'changed file')} since {code_span(base)}"]
    for heading, entries in sections.items():
        if entries:
            blocks += [f"#### {heading}", _listing(entries)]
    if not any(sections.values()) and not skipped and "hooks" not in review.not_checked:
        blocks.append("It bears on no note, and changes no hook or instruction file.")
    if changes.files:
        blocks += ["#### What can be affected", *_reach(review.reach)]
    if changes.files and review.authors is not None:
        now = time.time()
        people = [
            f"- {code_span(each.name)}: {count(each.commits, 'commit')}, the last {age(each.last, now, in_words=True)}"
            for each in review.authors
        ]
        blocks += ["#### Who knows this code", _listing(people) or "Nobody but the branch's own authors and bots."]
    if gaps:
        blocks += ["#### Not checked", _listing(gaps)]
    return "\n\n".join(blocks)


def _note(flag: Flag) -> str:
    where = code_span(f"{flag.path}:{flag.line}" if flag.line else flag.path)
    moved = f", now {code_span(flag.moved_to)}" if flag.moved_to else ""
    return f"- {code_span(flag.note.title)} ({code_span(flag.note.id)})\n  - {code_span(flag.reason)}: {where}{moved}"


def _hook(difference: Difference, declared: DeclaredCommands, root: Path) -> str:
    hook = difference.hook
    where = place(Path(hook.file), hook.line if difference.after else None)
    texts = (hook.name, f"{hook.event} {hook.matcher or ''}".strip(), where, *_what_it_runs(difference, declared))
    name, event, where, *details = (code_span(text.replace(f"{root}{os.sep}", "")) for text in texts)
    lines = [f"- **{difference.kind}** {name}: {hook.host}, {event}, {where}"]
    return "\n".join(lines + [f"  - {detail}" for detail in details[:_MOST_NAMES]])


def _what_it_runs(difference: Difference, declared: DeclaredCommands) -> list[str]:
    hook = difference.hook
    if not difference.after and hook.owner in DECLARING_FILES.values():
        return []
    if difference.after and (command := declared.get((hook.host, hook.name))):
        return [command, *difference.details(with_commands=False)]
    return [hook.command, *difference.details()]


def _reach(reach: Reach) -> Iterator[str]:
    if reach.dependents:
        direct = sum(each.steps == 1 for each in reach.dependents)
        tests = sum(each.is_test for each in reach.dependents)
        yield (
            f"{count(len(reach.dependents), 'file')}, with {count(tests, 'test')} among them: "
            f"{direct:,} by a direct import (in bold), and {len(reach.dependents) - direct:,} through those."
        )
        folders = defaultdict(list)
        for each in reach.dependents:
            folders[each.folder].append(each)
        nearest = sorted(folders.values(), key=lambda files: (files[0].steps, -len(files), files[0].folder))
        # Apart, so that a long list of either leaves room for the other.
        for title, is_test in (("Code", False), ("Tests", True)):
            groups = ([each for each in files if each.is_test is is_test] for files in nearest)
            if entries := [_folder(files) for files in groups if files]:
                yield f"{title}:\n\n{_listing(entries)}"
    elif reach.analysed:
        yield f"No other file was found to import the {count(len(reach.analysed), 'analysed file')}."
    if reach.changed_tests:
        yield f"Tests that it changes: {_paths(reach.changed_tests)}."
    if reach.not_analysed:
        yield f"Not analysed, since they are not Python, JavaScript or TypeScript: {_paths(reach.not_analysed)}."


def _folder(files: Sequence[Dependent]) -> str:
    names = []
    for each in files[:_MOST_NAMES]:
        name = code_span(each.path.rpartition("/")[2])
        names.append(f"**{name}**" if each.steps == 1 else name)
    return f"- {code_span(files[0].folder + '/')}: {_names(names, len(files))}"


def _gaps(review: Review, changes: Changes, skipped: Sequence[str]) -> Iterator[str]:
    yield from (f"- The {part}: {code_span(reason)}" for part, reason in review.not_checked.items())
    if review.reach.not_read:
        yield f"- Unreadable or past a limit, so imports may be missed: {_paths(review.reach.not_read)}"
    if changes.too_large:
        yield f"- Too large, and compared with the notes by path only: {_paths(changes.too_large)}"
    yield from (f"- A note: {code_span(problem)}" for problem in skipped)


def _listing(entries: Sequence[str]) -> str:
    shown = list(entries[:_MOST_ENTRIES])
    if len(entries) > _MOST_ENTRIES:
        shown.append(f"- And {len(entries) - _MOST_ENTRIES:,} more; `--json` has them all.")
    return "\n".join(shown)


def _paths(paths: Sequence[str]) -> str:
    return _names(list(map(code_span, paths[:_MOST_NAMES])), len(paths))


def _names(shown: Sequence[str], total: int) -> str:
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")
