"""Unpacks a stranger's archive into a scratch folder, within limits."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from tt_hooks.errors import TtError

SIZE_LIMIT = 100 << 20
ENTRY_LIMIT = 20_000
_LONGEST_LINK = 4096
_GZIP_MARK = b"\x1f\x8b"
# With any other method, zipfile inflates a whole block at once, however large.
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# zipfile raises RuntimeError for an encrypted entry.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)


@dataclass(frozen=True)
class _Entry:
    name: str
    size: int
    """Neither format's reader gives out more than this, whatever the data holds."""
    mode: int
    open: Callable[[], IO[bytes] | None] | None = None
    link: str | None = None


def unpack(archive: Path, folder: Path) -> None:
    try:
        if archive.stat().st_size > SIZE_LIMIT:
            raise _too_large(archive)
        _write(archive, folder, _zip_entries(archive) if zipfile.is_zipfile(archive) else _tar_entries(archive))
    except _DAMAGE as error:
        reason = str(error).partition("\n")[0].rstrip(":")
        raise TtError(f"it is not a zip, tar or tar.gz archive that can be unpacked ({reason})", file=archive) from None


def _write(archive: Path, folder: Path, entries: Iterator[_Entry]) -> None:
    def inside(path: Path, name: str) -> Path:
        if PureWindowsPath(name).anchor or not path.resolve().is_relative_to(folder):
            raise TtError(f"its entry {name} leads out of the archive", file=archive, hint="Do not install it.")
        return path

    total, links = 0, {}
    for number, entry in enumerate(entries, 1):
        total += abs(entry.size)
        if total > SIZE_LIMIT or number > ENTRY_LIMIT:
            raise _too_large(archive)
        path = inside(folder / entry.name.replace("\\", "/"), entry.name)
        if entry.link is not None:
            links[path] = entry
        elif entry.open and (content := entry.open()):
            path.parent.mkdir(parents=True, exist_ok=True)
            with content:
                path.write_bytes(content.read(entry.size))
            path.chmod(0o700 if entry.mode & stat.S_IXUSR else 0o600)
    # Links come last, so that no file is written through one. A later link can redirect an earlier one.
    for path, entry in links.items():
        inside(path, entry.name).parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(Path(entry.link or ""))  # Windows follows only a target with backslashes.
    for path, entry in links.items():
        inside(path, entry.name)


def _zip_entries(path: Path) -> Iterator[_Entry]:
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            if info.compress_type not in _ZIP_METHODS:
                raise zipfile.BadZipFile(f"{info.filename} is neither stored nor deflated")
            mode = info.external_attr >> 16
            if stat.S_ISLNK(mode):
                with archive.open(info) as target:
                    yield _Entry(info.filename, 0, mode, link=target.read(_LONGEST_LINK).decode())
            else:
                is_folder = info.filename.endswith(("/", "\\"))
                yield _Entry(info.filename, info.file_size, mode, None if is_folder else partial(archive.open, info))


def _tar_entries(path: Path) -> Iterator[_Entry]:
    # tarfile would read a header of any length into memory, so the limit comes first.
    content = path.read_bytes()
    if content.startswith(_GZIP_MARK):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(SIZE_LIMIT + 1)
    if len(content) > SIZE_LIMIT:
        raise _too_large(path)
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
        for info in archive:
            if info.issym():
                yield _Entry(info.name, 0, info.mode, link=info.linkname)
            elif info.islnk():
                yield _Entry(
                    info.name, 0, info.mode, link="../" * info.name.removeprefix("./").count("/") + info.linkname
                )
            else:
                yield _Entry(info.name, info.size, info.mode, partial(archive.extractfile, info))


def _too_large(archive: Path) -> TtError:
    reason = f"it is past the limit of {SIZE_LIMIT >> 20} MiB or {ENTRY_LIMIT:,} entries that tt unpacks"
    return TtError(reason, file=archive, hint="If you trust it, unpack it yourself and name the folder.")
