"""Keeps the delivery folder from growing for ever."""

import time

from .. import note_folders, system
from ..hosts import trust_cache
from ..system import os
from . import catalog, delivery_log

KEPT_DAYS = 60


def sweep(data: str) -> None:
    """Deletes delivery logs and caches that nothing has written for a long time. Caches still in use are made again."""
    top, oldest = f"{data}/{note_folders.DELIVERY}", time.time() - KEPT_DAYS * 24 * 3600
    for folder in [f"{top}/{name}" for name in (delivery_log.FOLDER, catalog.FOLDER, trust_cache.FOLDER)]:
        for name in () if note_folders.is_linked(folder) else system.names_in(folder):
            try:
                if os.lstat(f"{folder}/{name}").st_mtime < oldest:
                    os.unlink(f"{folder}/{name}")
            except OSError:
                pass
