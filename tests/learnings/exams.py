"""Scores the retrieval exams, which a model wrote and labelled."""

import json
from pathlib import Path

from tt_hooks.runtime.learnings import ranking
from tt_hooks.runtime.learnings.note import Note

EXAMS = {file.stem: json.loads(file.read_bytes()) for file in Path(__file__).parents[1].glob("data/exams/*.json")}
HELD_OUT = EXAMS.pop("thermostat")
"""Only reported: with a pass mark, the ranking would be tuned to it too."""
BILLING = EXAMS["billing"]


def note_text(title, body="It is so.", files=(), **fields):
    lines = [f"{key}: {json.dumps(value)}" for key, value in {"title": title, "touches": list(files), **fields}.items()]
    return "\n".join(["---", *lines, "---", body, ""])


def deliveries(learnings, prompts):
    """For each prompt, the titles that it is given."""
    notes = [Note(f"{number}.md", note_text(**learning)) for number, learning in enumerate(learnings)]
    table = ranking.index(notes)
    matches = (ranking.sure(ranking.rank(table, prompt["text"]))[:3] for prompt in prompts)
    return [[notes[match.number].title for match in found] for found in matches]


def marks(learnings, prompts):
    """The share of wanted notes that are delivered, and the share of other prompts that get none."""
    given = list(zip(prompts, deliveries(learnings, prompts), strict=True))
    wanted = [prompt["wants"] in titles for prompt, titles in given if prompt["wants"]]
    silent = [not titles for prompt, titles in given if not prompt["wants"]]
    return sum(wanted) / len(wanted), sum(silent) / len(silent)
