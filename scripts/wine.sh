#!/usr/bin/env bash
# Runs the tests on the Windows builds of Python, PowerShell, Node and both hosts, under Wine.
#
#   scripts/wine.sh                            the whole suite
#   scripts/wine.sh tests/test_end_to_end.py   arguments go to pytest
#   scripts/wine.sh -- python -V               any Windows program
#
# The first run builds the bench in TT_WINE (default /var/tmp/tt-wine). Delete that folder to remove it.
# Needs root on x86-64 Debian, with python3, npm and micromamba.
set -euo pipefail

CHECKOUT=$(dirname "$(dirname "$(realpath "$0")")")
BENCH=$(realpath -m "${TT_WINE:-/var/tmp/tt-wine}")
PYTHON=${TT_WINE_PYTHON:-3.12}
CODEX=0.166.0 # 0.172.0 and 0.177.3 stop with "Lock violation" under Wine 10.
CLAUDE=$(sed -n 's/^NEWEST_TESTED = Version("\(.*\)")$/\1/p' "$CHECKOUT/src/tt_hooks/hosts/claude/rules.py")
ROOT=$BENCH/root
LAB=$ROOT/lab # Z:\lab
TESTER=4711   # Not root, who ignores read-only files.
export DEBIAN_FRONTEND=noninteractive MAMBA_ROOT_PREFIX=$BENCH/downloads

# once FUNCTION VERSION: runs a step unless that version of it is already built.
once() {
    local stamp=$BENCH/done/$1
    [ -e "$stamp" ] && [ "$(cat "$stamp")" = "$2" ] && return
    echo "Building: $1 (log in $stamp.log)" >&2
    rm -f "$stamp"
    "$1" >"$stamp.log" 2>&1
    rm -rf "$MAMBA_ROOT_PREFIX"
    echo "$2" >"$stamp"
}

# Runs a Windows program in Z:\src with loopback only and code page 1250. Every Wine process ends with it.
windows() {
    local path='Z:\lab\python;Z:\lab\python\Library\bin;Z:\lab\tools;Z:\lab\tools\powershell'
    local variables=(
        PATH=/usr/bin:/bin USER=tester HOME=/lab/home XDG_RUNTIME_DIR=/lab/home LC_ALL=cs_CZ.UTF-8
        WINEDEBUG=-all "WINEPATH=$path" "WINEDLLOVERRIDES=${WITHOUT_DLLS:-}mshtml,winemenubuilder.exe,winedbg.exe="
        'TT_TEST_CACHE=Z:\lab\hosts' "TT_TEST_CODEX=$CODEX" "TT_TEST_CLAUDE=$CLAUDE"
    )
    # Wine is handed pipes, never the caller's files or terminal.
    # shellcheck disable=SC2016
    unshare --net --mount --pid --fork --kill-child sh -ec '
        root=$1 user=$2; shift 2
        ip link set lo up
        mount -t proc proc "$root/proc"
        mount --rbind /dev "$root/dev"
        chroot --userspec="$user:$user" "$root" env -i -C /src "$@"
    ' sh "$ROOT" "$TESTER" "${variables[@]}" \
        sh -c 'wine "$@"; status=$?; wineserver -k; wineserver -w; exit $status' sh "$@" </dev/null 2>&1 | cat
}

# Debian 12's own Wine 8 loads neither host, so Wine 10 comes from Debian 13, in a chroot.
wine_root() {
    local apt=(apt-get -o DPkg::Lock::Timeout=300) mirror
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends debootstrap iproute2
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    debootstrap --variant=minbase trixie "$ROOT" "$mirror"
    cp /etc/resolv.conf /etc/hosts "$ROOT/etc/"
    chroot "$ROOT" sh -ec "
        apt-get update
        apt-get install -y --no-install-recommends wine wine64 locales
        apt-get clean
        localedef -i cs_CZ -f UTF-8 cs_CZ.UTF-8
        mkdir -p /src /lab
        useradd -u $TESTER -m -d /lab/home tester"
    WITHOUT_DLLS=mscoree, windows wineboot -i # Skips the question about Mono. PowerShell needs mscoree later.
    # Wine's powershell.exe runs nothing and exits 0, and Codex would pick it.
    rm -r "$LAB/home/.wine/drive_c/windows/system32/WindowsPowerShell"
}

from_conda() {
    rm -rf "$1"
    HOME=$BENCH micromamba create -y --platform win-64 -c conda-forge -p "$@"
}

tools() {
    from_conda "$LAB/tools" powershell=7.5.4 nodejs=22
    rm -r "$LAB"/tools/{npm*,npx*,node_modules} # With loopback only, npm could only wait.
}

# Unlike pip, uv can pick the dependencies that only Windows has.
python() {
    from_conda "$LAB/python" "python=$PYTHON"
    rm -rf "${LAB:?}"/python/{lib,bin} # Left by the POSIX layout; lib would clash with Lib.
    local packages=$LAB/python/Lib/site-packages
    python3 -m pip install --no-cache-dir --target "$MAMBA_ROOT_PREFIX/uv" uv
    "$MAMBA_ROOT_PREFIX/uv/bin/uv" pip install --no-cache --python python3 --target "$packages" \
        --python-platform windows --python-version "$PYTHON" --only-binary :all: \
        --requirements "$CHECKOUT/pyproject.toml" --extra dev pip
    printf '%s\n' 'Z:\src\src' >"$packages/checkout.pth"
    chown -R "$TESTER" "$LAB/python" # For its bytecode.
}

hosts() {
    local options=(--os win32 --cpu x64 --ignore-scripts --no-audit --no-fund --cache "$MAMBA_ROOT_PREFIX")
    rm -rf "$LAB/hosts"
    npm install "${options[@]}" --prefix "$LAB/hosts/codex-$CODEX" "@openai/codex@$CODEX"
    npm install "${options[@]}" --prefix "$LAB/hosts/claude-$CLAUDE" "@anthropic-ai/claude-code@$CLAUDE"
}

copy_checkout() {
    rm -rf "${ROOT:?}/src"
    mkdir "$ROOT/src"
    git -C "$CHECKOUT" ls-files -z --cached --others --exclude-standard |
        tar -C "$CHECKOUT" --null --ignore-failed-read -cT - | tar -xC "$ROOT/src"
    chown -R "$TESTER" "$ROOT/src"
}

mkdir -p "$BENCH/done"
exec 9>"$BENCH/lock"
flock 9
once wine_root 10
once tools 3
once python "$PYTHON $(sed '/^\[tool\./,$d' "$CHECKOUT/pyproject.toml" | cksum)"
once hosts "$CODEX $CLAUDE"
copy_checkout
if [ "${1:-}" = -- ]; then
    shift
    windows "$@"
else
    # Wine counts no processors in the bench, which has no /sys.
    windows python -m pytest -n "$(nproc)" "$@"
fi
