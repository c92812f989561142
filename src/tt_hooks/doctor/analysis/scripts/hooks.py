"""Reads the scripts behind one host's registered hooks, and says what that host sends to each and obeys."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from tt_hooks.doctor.analysis.commands.variables import is_expected_from_host
from tt_hooks.doctor.analysis.verdicts import is_guard
from tt_hooks.doctor.context import HostContext
from tt_hooks.hosts import answers
from tt_hooks.hosts.answers import Decision, Outcome
from tt_hooks.hosts.io import HookIO
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook, Role
from tt_hooks.hosts.payloads import ScriptRules, Shape
from tt_hooks.manifests.labels import Origin

from . import Facts, Setting, read
from .judging import Answer, Contract

_STOPS = (Role.STOP, Role.SUBAGENT_STOP)
_WRAPPED = (".py", ".js", ".mjs", ".cjs")
_SET_SOMEWHERE = ("ENV_FILE", "PROJECT_DIR", "PLUGIN_ROOT", "PLUGIN_DATA")
_RELAYED = re.compile(r"tt_reason=\$\(\{ (.*); \} 2>&1 >&3", re.DOTALL)
"""The command inside the shell relay of a declared hook."""
_MOST_NAMES = 50
_MOST_SIBLINGS = 50


class ScriptReader:
    def __init__(self, context: HostContext) -> None:
        self._context = context
        self._done: dict[object, Facts] = {}

    def facts(self, hook: RegisteredHook, with_every_program: bool = False) -> Facts:
        """`files` holds the local files behind the hook. A command that serves several events is read once."""
        analyser = self._context.analyser
        launch = analyser.analyse(hook).launch
        command: str | tuple[str, ...] = launch.command
        if launch.args is not None:
            command = (launch.command, *(_unwrapped(launch.args) if _is_labelled(hook) else launch.args))
        elif not launch.shell.dialect.is_posix:
            command = hook.posix_command
        if isinstance(command, str) and (relayed := _RELAYED.search(command)):
            command = relayed[1]
        # A plugin's author does not have its users' programs, and Git Bash brings its own.
        knows_programs = analyser.system.is_posix and not (with_every_program or self._context.is_uninstalled_plugin)

        def is_installed(name: str) -> bool:
            return not knows_programs or bool(analyser.system.which(name, launch.variables.get("PATH", os.defpath)))

        key = (command, launch.cwd, id(launch.variables), knows_programs)
        if key not in self._done:
            self._done[key] = read(command, Setting(str(launch.cwd), launch.variables, is_installed, launch.varying))
        return self._done[key]


class Contracts:
    def __init__(self, context: HostContext, rules: ScriptRules, io: HookIO) -> None:
        self._context, self._host, self._rules, self._io = context, context.host, rules, io
        self._payloads = cache(self._payloads_for)

    def of(self, hook: RegisteredHook, siblings: Sequence[RegisteredHook]) -> Contract:
        """`siblings` run the same script."""
        host, rules, io = self._host, self._rules, self._io
        event, matchers = host.events[hook.event], host.matchers_on(hook.event)

        awaited = replace(hook, is_async=False, wakes_agent=False)
        fails_closed = self._context.analyser.analyse(hook).launch.fails_closed

        def outcome(status: int, stdout: str = "", stderr: str = "") -> Outcome:
            return io.judge(awaited, answers.Answer(status, stdout, stderr), host.rules_version, fails_closed)

        @cache
        def read_answer(text: str) -> Answer:
            read = outcome(0, stdout=text)
            return Answer(read.decision is not Decision.ALLOW, read.invalid_because or read.not_obeyed)

        refusal = outcome(2, stderr="reason")
        blocks = refusal.decision is Decision.BLOCK
        is_before = hook.role in (Role.BEFORE_TOOL, Role.PERMISSION, Role.PROMPT)
        others = dict.fromkeys((other.event, other.matcher) for other in siblings[:_MOST_SIBLINGS])
        return Contract(
            payloads=self._payloads(hook.event, hook.matcher),
            other_payloads=[payload for other in others for payload in self._payloads(*other)],
            read_answer=read_answer,
            host=host.title,
            blocking_status=2 if blocks or refusal.context else None,
            needs_reason=blocks and outcome(2).decision is not Decision.BLOCK,
            reads_after_failure=io.reads_failed_hooks,
            any_failure_blocks=outcome(1, stderr="reason").decision is Decision.BLOCK,
            is_guard=is_before and (hook.is_async or is_guard(self._context, hook)) and not hook.wakes_agent,
            is_async=hook.is_async,
            hears_plain_text=bool(outcome(0, stdout="text").context),
            takes_context=event.takes_context or hook.role in _STOPS,
            needs_path=hook.event in rules.needs_path,
            tool_key=rules.tool_key if event.on_tools else None,
            is_tool=lambda name: name in matchers.tools or name.startswith(host.hook_format.mcp_prefix.rstrip("_")),
            aliases={alias: tool for tool, aliases in matchers.aliases.items() for alias in aliases},
            repeat_key=rules.repeat_key if hook.role in _STOPS else None,
            is_expected=is_expected_from_host,
            is_set_elsewhere=lambda name: name.endswith(_SET_SOMEWHERE),
            missing_devices=[name for name in rules.missing_devices if _fails_here(name)],
            event_key=rules.event_key,
            examples={**rules.answer_examples, rules.event_key: hook.event},
        )

    def _payloads_for(self, event: str, matcher: str | None) -> list[Mapping[str, Shape]]:
        host = self._host
        if not host.events[event].on_tools:
            return [self._rules.payload(event, "")]
        matchers, formats = host.matchers_on(event), host.hook_format
        known = {*matchers.replaced, *(alias for aliases in matchers.aliases.values() for alias in aliases)}
        # A matcher may name a tool that tt does not know, such as an MCP server's.
        named = [name for name in re.findall(r"[\w-]+", matcher or "")[:_MOST_NAMES] if name not in known]
        mcp = f"{formats.mcp_prefix}server{formats.mcp_separator}tool"
        with suppress(MatcherError):
            tools = [name for name in dict.fromkeys((*matchers.tools, *named, mcp)) if matchers.matches(matcher, name)]
            return [self._rules.payload(event, tool) for tool in tools]
        return []


def _is_labelled(hook: RegisteredHook) -> bool:
    return any(origin.label_of(hook) for origin in Origin)


def _unwrapped(arguments: tuple[str, ...]) -> tuple[str, ...]:
    """tt's own Python or JavaScript around a declared script passes on what that does, but would hide its lines."""
    scripts = (index for index, word in enumerate(arguments) if word.endswith(_WRAPPED) and os.path.isfile(word))
    is_wrapped = any("sys.argv" in word or "process.argv" in word for word in arguments)
    return arguments[next(scripts, 0) :] if is_wrapped else arguments


def _fails_here(device: str) -> bool:
    """Only Linux opens /dev/stdin and its kin anew, which a socket does not allow."""
    return device == "/dev/tty" or sys.platform == "linux"
