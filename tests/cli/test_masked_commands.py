import json

import pytest

from tt_hooks.redaction import mask_secrets

MASKED = {
    "env 'API_TOKEN=ab HIDDEN' notify": "env 'API_TOKEN=***' notify",
    "env 'A=1' \"API_TOKEN=ab HIDDEN\" notify": "env 'A=1' \"API_TOKEN=***\" notify",
    "notify '--password=ab HIDDEN' -v": "notify '--password=***' -v",
    'curl -d "password=a;HIDDEN" x': 'curl -d "password=***" x',
    "curl --data='user=me&password=a;HIDDEN' x": "curl --data='user=me&password=***' x",
    "SECRET={HIDDEN} notify": "SECRET=*** notify",
    "notify --token=[HIDDEN] -v": "notify --token=[*** -v",
    "curl https://u:pa/HIDDEN@h/x": "curl https://u:***@h/x",
    "sh -c 'API_TOKEN=HIDDEN notify'": "sh -c 'API_TOKEN=*** notify'",
    "API_TOKEN=HIDDEN notify": "API_TOKEN=*** notify",
}


@pytest.mark.parametrize(("command", "shown"), MASKED.items())
def test_the_whole_value_is_masked_in_a_settings_file_too(command, shown):
    assert mask_secrets(json.dumps({"command": command})) == json.dumps({"command": shown})


def test_tt_hooks_shows_no_part_of_a_value(machine):
    hooks = [{"type": "command", "command": command} for command in MASKED]
    machine.write("home/.claude/settings.json", {"hooks": {"Stop": [{"hooks": hooks}]}})
    listed = json.loads(machine.tt("hooks", "--json").stdout)["hooks"]
    assert [hook["command"] for hook in listed] == list(MASKED.values())


@pytest.mark.parametrize(
    "text",
    ["http://localhost:4873/@scope/a", "http://[::1]:80/a@b", "http://h:$PORT/a@b", 'env "API_TOKEN=$API_TOKEN" a'],
)
def test_ports_and_references_stay(text):
    assert mask_secrets(text) == text
