"""A plugin's entry in its marketplace's catalogue, which can add hooks, replace the plugin's own, or void it."""

from pathlib import Path
from typing import Any, NamedTuple

from tt_hooks.documents import Document, DocumentError, KeyPath, dig, read_json, table_at

FILE = ".claude-plugin/marketplace.json"
_COMPONENTS = {"hooks", "skills", "commands", "agents"}


class Listing(NamedTuple):
    catalogue: Document
    keys: KeyPath
    runs_in_place: bool

    @property
    def entry(self) -> dict[str, Any]:
        return table_at(self.catalogue.data, *self.keys)

    @property
    def takes_the_manifests_place(self) -> bool:
        return self.entry.get("strict") is False and not _COMPONENTS.isdisjoint(self.entry)


def listings(marketplace: Path, runs_in_place: bool) -> dict[str, Listing] | None:
    """By name; None where there is no catalogue to go by."""
    try:
        catalogue = read_json(marketplace / FILE)
    except DocumentError:
        return None
    entries = dig(catalogue and catalogue.data, "plugins")
    if catalogue is None or not isinstance(entries, list):
        return None
    # Of two entries with one name, the first counts.
    named = reversed([(str(dig(entry, "name")), index) for index, entry in enumerate(entries)])
    return {name: Listing(catalogue, ("plugins", index), runs_in_place) for name, index in named}
