"""Runs the model on a scratch machine, in this process."""

from packaging.version import Version

from tests.lab import NEWEST
from tests.setups import CLAUDE_SETTINGS, group, handler
from tt_hooks.doctor.checks import matchers, timeouts
from tt_hooks.doctor.context import HostContext
from tt_hooks.environment import Environment
from tt_hooks.hosts import all_hosts
from tt_hooks.platform import current_platform


def subject_of(machine, program, version=None, cwd=None):
    class WithScratchPolicy(type(current_platform())):
        def pick(self, **facts):
            fact = super().pick(**facts)
            return f"{machine.root}{fact}" if str(fact).startswith("/etc/") else fact

    config = machine.data / "config.toml"
    environment = Environment(
        WithScratchPolicy(), machine.env, machine.home, cwd or machine.project, machine.data, config
    )
    hosts = all_hosts(environment)
    host = next(host for host in hosts if host.program == program)
    vars(host.installation)["_packaged_version"] = Version(version or machine.versions.get(program) or NEWEST[program])
    return HostContext(environment, host, host.load(), hosts)


def findings_of(machine, program, **options):
    subject = subject_of(machine, program, **options)
    return [*subject.loaded.findings, *matchers.check(subject), *timeouts.check(subject)]


def lay(machine, files):
    for name, content in files.items():
        machine.write(name, content)


def marker(name, /, **fields):
    """A handler that leaves its name behind."""
    return handler(f'echo {name} >> "$HOME/fired"', **fields)


def fired(machine):
    log = machine.write("home/fired", "") if not machine.path("home/fired").exists() else machine.path("home/fired")
    names = set(log.read_text().split())
    log.unlink()
    return names


def names_of(hooks):
    return {hook.command.split()[1] for hook in hooks if hook.command and not hook.dropped_by}


def starting(name, **settings):
    return {"hooks": {"SessionStart": [group(marker(name))]}, **settings}


def assert_agreement(machine, cwd=None):
    subject = subject_of(machine, "claude", cwd=cwd)
    at_start = [hook for hook in subject.loaded.hooks if hook.event == "SessionStart"]
    ours = names_of(hook for hook in at_start if subject.host.matchers.matches(hook.matcher, "startup"))
    machine.run("claude", "--init-only", cwd=cwd)
    assert fired(machine) == ours
    return ours


def lay_plugins(machine, manifests):
    market = machine.path("home/market")
    entries = [{"name": name, "source": f"./{name}"} for name in manifests]
    known = {"source": {"source": "directory", "path": str(market)}, "installLocation": str(market)}
    machine.write(
        "home/market/.claude-plugin/marketplace.json", {"name": "m", "owner": {"name": "o"}, "plugins": entries}
    )
    machine.write(
        "home/.claude/plugins/known_marketplaces.json", {"m": {**known, "lastUpdated": "2026-01-01T00:00:00Z"}}
    )
    machine.write(CLAUDE_SETTINGS, {"enabledPlugins": {f"{name}@m": True for name in manifests}})
    for name, manifest in manifests.items():
        machine.write(f"home/market/{name}/.claude-plugin/plugin.json", {"name": name, **manifest})
