"""tt build"""

import os
from pathlib import Path

import click

from tt_hooks.cli.caveats import caveats_as_json, show_caveats
from tt_hooks.cli.consent import carry_out, changes_files, show_plan
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import dry_run_option, host_option, json_option, tt_command, yes_option
from tt_hooks.cli.project import named_hosts
from tt_hooks.environment import Environment
from tt_hooks.findings import Status
from tt_hooks.installer.declared import load_project
from tt_hooks.platform.shells import posix_word
from tt_hooks.plugins.build import plan_build, target_of
from tt_hooks.wording import count


@tt_command("build")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="The plugin's root. [default: dist/NAME]")
@click.option("--zip", "as_zip", is_flag=True, help="Write a reproducible archive into DIR, or dist, instead.")
@host_option
@dry_run_option
@yes_option
@json_option
@changes_files
def command(
    environment: Environment,
    console: Console,
    out: Path | None,
    as_zip: bool,
    host_names: set[str],
    dry_run: bool,
    yes: bool,
) -> bool:
    """Build a plugin for each host from this project's tt.toml.

    It asks only before it replaces or removes a file.

    \b
    Example:
      tt build --out dist/team-hooks
      tt build --host codex --zip
    """
    project = load_project(environment)
    about, hosts = project.plugin, named_hosts(environment, host_names or project.hosts)
    target = target_of(environment, project, out, as_zip, host_names)
    build = plan_build(environment, project, hosts, target, as_zip)
    plan, files = build.plan, build.files
    show_plan(console, plan, environment.data_folder)
    for name in files if as_zip else ():
        console.say((f"{'':<11}{name}", "dim"))
    for name, reason in build.left_out.items():
        console.say(console.mark(Status.INFO), f" {name} is left out: {reason}.")
    for name in build.suspects:
        console.say(console.mark(Status.WARN), f" {name} seems to hold a credential. Look before you publish it.")
    if build.without_run_bit:
        console.say(
            console.mark(Status.WARN),
            f" A folder on Windows keeps no run bit for {', '.join(build.without_run_bit)}.",
            " Build with --zip, or commit them with `git add --chmod=+x`.",
        )
    show_caveats(console, build.caveats)
    only_adds = all(change.old is None for change in plan.visible)
    if as_zip and dry_run:
        console.say("Dry run: nothing was changed.")
    elif carry_out(console, plan, environment.data_folder, dry_run=dry_run, yes=yes or only_adds):
        console.say(console.mark(Status.OK), f" Built {about.name} {about.version}: {count(len(files), 'file')}.")
        console.say("To install it, from the unpacked folder:" if as_zip else "To install it:")
        folder = "./" if as_zip else _spelt(target, environment)
        for plugin_format in filter(None, (host.plugin_format for host in hosts)):
            for step in plugin_format.install_commands:
                console.say(f"  {step.format(folder=folder, name=about.name)}")
    console.json(
        ok=True,
        dry_run=dry_run,
        name=about.name,
        version=about.version,
        path=target,
        files=files,
        left_out=[{"path": name, "reason": reason} for name, reason in build.left_out.items()],
        suspects=build.suspects,
        without_run_bit=build.without_run_bit,
        changes=[{"path": change.path, "action": change.action} for change in plan.visible],
        notes=caveats_as_json(build.caveats),
    )
    return True


def _spelt(folder: Path, environment: Environment) -> str:
    """Relative, since the home is shown as ~, which quotes would spoil. Without ./ a host takes it for a repository."""
    is_near = folder.is_relative_to(environment.home) and folder.anchor == environment.cwd.anchor
    return posix_word(f"./{Path(os.path.relpath(folder, environment.cwd)).as_posix()}" if is_near else str(folder))
