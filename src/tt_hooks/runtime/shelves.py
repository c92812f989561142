"""Where a checkout's notes lie. This is all that a hook loads of learnings in a repository that has none."""

from . import system

TEAM = ".tt/learnings"
TRAIL = ".trail/learnings"
DELIVERY = "delivery"


def own_folder(data: str, key: str) -> str:
    """What is the user's own about a repository, and so outlives a purge."""
    return f"{data}/repositories/{key}"


def personal(data: str, key: str) -> str:
    return f"{own_folder(data, key)}/learnings"


def init_record(data: str, key: str) -> str:
    return f"{own_folder(data, key)}/init.json"


def of_team(root: str) -> list[str]:
    return [folder for name in (TEAM, TRAIL) if _is_shelf(folder := f"{root}/{name}")]


def of_user(data: str, key: str) -> list[str]:
    return [folder] if _is_shelf(folder := personal(data, key)) else []


def is_linked(shelf: str) -> bool:
    """A cloned repository could point a link at any folder of the user's."""
    return system.is_link(shelf) or system.is_link(shelf.rpartition("/")[0])


def _is_shelf(folder: str) -> bool:
    return system.is_folder(folder) and not is_linked(folder)
