"""Paths that work today and for one person."""

import re
from pathlib import Path

_VERSION = r"v?\d+\.\d[^/\s\"']*"
_PINNED = re.compile(
    "|".join(
        [
            rf"/\.?nvm/(versions/node/)?{_VERSION}",
            rf"/\.?(pyenv|rbenv|nodenv|goenv|pyenv-win)/versions/{_VERSION}",
            r"/\.?(asdf|mise|rtx)/installs/[^/]+/v?\d+\.\d+\.\d[^/]*",
            rf"/node-versions/{_VERSION}",
            r"/fnm_multishells/[^/]+",
            rf"/\.?volta/tools/image/[^/]+/{_VERSION}",
            rf"/(Cellar|Caskroom|scoop/apps|\.sdkman/candidates)/[^/]+/{_VERSION}",
            rf"/\.rvm/(rubies|gems)/ruby-{_VERSION}",
            r"/uv/python/[a-z]+-\d+\.\d+\.\d[^/]*",
            r"/(uv|uv/cache)/(archive|environments|builds)-v\d+/[^/]+",
            r"/pipx/\.cache/[^/]+|/\.cache/pipx/[^/]+",
            r"/_npx/[0-9a-f]+|/pnpm/dlx/[^/]+|/bunx-\d[^/]*",
            r"/(\.pnpm|\.bun/install/cache)/(@[^/]+/)?[^/]+@\d[^/]*",
            rf"/plugins/cache/[^/]+/[^/]+/({_VERSION}|[0-9a-f]{{7,40}})",
            rf"/\.(vscode|cursor)[\w-]*/extensions/[^/]+-{_VERSION}",
            r"/nix/store/[0-9a-z]{32}-[^/]+",
        ]
    )
)
_HOME = re.compile(r"(?:^|(?<=[=:]))((?:[A-Za-z]:|/mnt/[a-z]|/[a-z])?/(?:Users|home)/([^/:]+))(?=/|$)")
# Accounts that are the same for everyone: a package manager's, or a container image's.
_SHARED_ACCOUNTS = frozenset({"linuxbrew", "Shared", "Public", "vscode", "node", "runner", "codespace"})


def pinned_folder(path: str) -> str | None:
    """The part of the path that an upgrade or a cache sweep takes away."""
    found = _PINNED.search(with_slashes(path))
    return found[0] if found and "*" not in found[0] else None


def personal_home(path: str, own_home: Path) -> str | None:
    path, own = with_slashes(path), own_home.as_posix()
    if found := _HOME.search(path):
        return None if found[2] in _SHARED_ACCOUNTS else found[1]
    return own if own != "/" and re.search(rf"(^|[=:]){re.escape(own)}(/|$)", path) else None


def with_slashes(text: str) -> str:
    return re.sub(r"\\+", "/", text)
