"""Learns from a real host which values of its settings it refuses. See hosts/settings_rules.py for the result."""

import json
import re

import tomlkit

from tests.setups import CLAUDE_SETTINGS

SAMPLES = {"null": None, "boolean": True, "number": 1, "string": "x", "array": [], "object": {}}
# Claude Code replaces these before its schema sees them.
_CLAUDE_ALIASES = {"permissions.defaultMode": ["manual"]}
_CODEX_CONFIG = "home/.codex/config.toml"
# Tables that Codex shows in full only once they exist, and what an entry of a table of names needs.
_CODEX_ENTRIES = {"mcp_servers": {"command": "x"}, "model_providers": {"name": "x"}, "marketplaces": {}}
_UNSHOWN = ["features.*", *(f"mcp_servers.*.{key}" for key in ("env", "env.*", "cwd", "startup_timeout_sec"))]


def nest(path, value, into=None):
    """Settings that hold this value at a path such as `a.*.b.[]`."""
    step, _, rest = path.partition(".")
    if step == "[]":
        return [nest(rest, value, into[0] if into else None) if rest else value]
    key, table = "k" if step == "*" else step, dict(into or {})
    return table | {key: nest(rest, value, table.get(key)) if rest else value}


def claude_schema(newest):
    """Its own skill for editing settings sends the schema to the model."""
    request = newest.claude(prompt="/update-config x").requests[-1]
    text = max(map(json.loads, re.findall(r'"(?:[^"\\]|\\.)*"', json.dumps(request))), key=len)
    return json.JSONDecoder().raw_decode(text, text.index("{", text.index("## Full Settings JSON Schema")))[0]


def claude_rules(machine, schema):
    """The schema says where to look. Only the host's answer counts, since it forgives much that the schema forbids."""
    level, rules = {key: node for key, node in schema["properties"].items() if key != "hooks"}, {}
    while level:
        rules |= _claude_level(machine, level)
        level = {f"{path}.{step}": inner for path in level for step, inner in _children(level[path]).items()}
    return rules


def _branches(node):
    inner = node.get("anyOf") or node.get("oneOf")
    return [leaf for branch in inner for leaf in _branches(branch)] if inner else [node]


def _only(node, kind):
    found = [branch for branch in _branches(node) if str(branch.get("type")).replace("integer", "number") == kind]
    return found[0] if len(found) == 1 else {}


def _children(node):
    table = _only(node, "object")
    found = {**table.get("properties", {}), "*": table.get("additionalProperties")}
    found["[]"] = _only(node, "array").get("items")
    return {step: inner for step, inner in found.items() if inner and isinstance(inner, dict) and "." not in step}


def _claude_level(machine, level):
    def refused(values):
        """A malformed deny list makes it discard the allow lists unread, so the two are tried apart."""
        errors, denying = set(), {path for path in values if re.match(r"sandbox\.\w+\.(den|ask)", path)}
        for batch in filter(None, (denying, values.keys() - denying)):
            settings = {}
            for path in sorted(batch):
                settings = nest(path, values[path], settings)
            machine.write(CLAUDE_SETTINGS, settings)
            errors |= {error["path"] for error in machine.claude_call("get_settings").get("errors", ())}
        return {path for path in values if path.replace("*", "k").replace("[]", "0") in errors}, errors

    def past(bound, step):
        limits = {path: _only(node, "number").get(bound) for path, node in level.items()}
        limits = {path: limit for path, limit in limits.items() if limit is not None and abs(limit) < 2**50}
        return {path: limits[path] for path in refused({path: limits[path] + step for path in limits})[0]}

    answers = {kind: refused(dict.fromkeys(level, sample)) for kind, sample in SAMPLES.items()}
    not_coerced = refused(dict.fromkeys(level, "true"))[0] & refused(dict.fromkeys(level, "1"))[0]
    not_false = refused(dict.fromkeys(level, False))[0]
    bounds = {"minimum": past("minimum", -1), "above": past("exclusiveMinimum", 0), "maximum": past("maximum", 1)}
    rules = {}
    for path, node in level.items():
        declared = json.dumps([branch.get("type") for branch in _branches(node)]).replace("integer", "number")
        types = [
            kind
            for kind in SAMPLES
            if kind in declared
            or path not in answers[kind][0]
            or (kind == "string" and path not in not_coerced)
            or (kind == "boolean" and path not in not_false)
        ]
        if len(types) == len(SAMPLES):
            continue
        rule = {"types": types} | {name: found[path] for name, found in bounds.items() if path in found}
        texts = [branch for branch in _branches(node) if branch.get("type") == "string"]
        if texts and all("enum" in text or "const" in text for text in texts) and path in answers["string"][0]:
            rule["values"] = [value for text in texts for value in text.get("enum") or [text["const"]]]
            rule["values"] += _CLAUDE_ALIASES.get(path, [])
        if _only(node, "number").get("type") == "integer":
            rule["whole"] = True
        spelt, errors = path.replace("*", "k").replace("[]", "0"), answers["object"][1]
        if required := [key for key in _only(node, "object").get("required", ()) if f"{spelt}.{key}" in errors]:
            rule["required"] = required
        rules[path] = rule
    return rules


def codex_paths(newest):
    """Every setting that it shows, two levels deep."""

    def shown(config):
        newest.write(_CODEX_CONFIG, tomlkit.dumps(config))
        return (newest.codex_call("config/read", {}) or {}).get("config", {})

    paths = sorted(shown({}).keys() - {"hooks", "profile", "features"})
    tables = {key: {} for key in paths if not _codex_error(newest, key, {})}
    filled = shown(tables | {key: {"k": entry} for key, entry in _CODEX_ENTRIES.items()})
    for key in sorted(tables):
        if key in _CODEX_ENTRIES:
            paths += [f"{key}.*", *(f"{key}.*.{inner}" for inner in sorted(filled[key]["k"]))]
        elif isinstance(filled[key], dict):
            paths += [f"{key}.{inner}" for inner in sorted(filled[key])]
    return [*paths, *_UNSHOWN]


def codex_rules(machine, paths):
    rules, paths = {}, list(paths)
    for path in paths:
        if rule := _codex_rule(machine, path):
            rules[path] = rule
            paths += [f"{path}.[]"] if rule["types"] == ["array"] else []
    return rules


def _codex_rule(machine, path):
    first = _codex_error(machine, path, 1)
    if "expected a boolean" in first:
        return {"types": ["boolean"]}
    if "expected a sequence" in first:
        return {"types": ["array"]}
    if "expected struct" in first or "expected a map" in first:
        return {"types": ["object"]}
    text = _codex_error(machine, path, "x")
    values = (
        re.findall(r"`([^`]+)`", text.partition("expected")[2].splitlines()[0]) if "unknown variant" in text else []
    )
    errors = {"number": first, "string": "" if values else text}
    if "expected a string" not in first:
        errors |= {kind: _codex_error(machine, path, SAMPLES[kind]) for kind in ("boolean", "array", "object")}
    # Only "invalid type" is sure to be about the type: another message may be about this sample.
    types = [kind for kind in SAMPLES if kind in errors and "invalid type" not in errors[kind]]
    if values:
        # Any choice may also be written as a table with that one key.
        return {"types": ["string", "object"], "values": values}
    return {"types": types} if len(types) < len(SAMPLES) - 1 else None


def _codex_error(machine, path, value):
    top = path.partition(".")[0]
    needed = {top: {"k": _CODEX_ENTRIES[top]}} if path.startswith(f"{top}.*.") else {}
    machine.write(_CODEX_CONFIG, tomlkit.dumps(nest(path, value, needed)))
    done = machine.run("codex", "features", "list")
    return done.stderr if done.returncode else ""


def as_text(by_version):
    """The newest version comes first. Each later one holds only what differs from it."""
    newest, blocks = next(iter(by_version.values())), []
    for version, rules in by_version.items():
        paths = sorted(path for path in {*rules, *newest} if rules is newest or rules.get(path) != newest.get(path))
        lines = ",\n".join(f"  {json.dumps(path)}: {json.dumps(rules.get(path))}" for path in paths)
        blocks.append(f'"{version}": {{\n{lines}\n}}')
    return "{\n" + ",\n".join(blocks) + "\n}\n"
