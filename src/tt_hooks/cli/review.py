"""A branch's review as JSON."""

from datetime import datetime, timezone
from typing import Any

from tt_hooks.cli.commands.hooks_diff import difference_as_json
from tt_hooks.learnings.changes import Changes
from tt_hooks.review import Review
from tt_hooks.review.authors import Author


def review_as_json(review: Review, changes: Changes) -> dict[str, Any]:
    reach = review.reach
    return {
        "base": changes.start,
        "changed": changes.files,
        "hooks": None if review.hooks is None else list(map(difference_as_json, review.hooks)),
        "instructions": review.instructions,
        "affected": [{**each._asdict(), "folder": each.folder, "test": each.is_test} for each in reach.dependents],
        "changed_tests": reach.changed_tests,
        "not_analysed": reach.not_analysed,
        "not_read": reach.not_read,
        "authors": None if review.authors is None else list(map(_author_as_json, review.authors)),
        "not_checked": review.not_checked,
    }


def _author_as_json(author: Author) -> dict[str, Any]:
    last = datetime.fromtimestamp(author.last, timezone.utc).date().isoformat()
    return {"name": author.name, "commits": author.commits, "share": round(author.share, 3), "last": last}
