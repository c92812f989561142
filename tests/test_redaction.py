import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.setups import posix_only
from tt_hooks.redaction import CommandLine, mask_secrets, printable, shorten_home, show_controls


@pytest.mark.parametrize(
    "template",
    [
        "API_KEY={} notify",
        "env MY_SERVICE_TOKEN='{} more' notify",
        'notify --token "{}"',
        "notify --api-key={}",
        'curl -H "Authorization: Bearer {}" x',
        "curl -H 'X-Api-Key: {}' x",
        "curl -u me:{} x",
        "curl https://me:{}@example.invalid/",
        "curl https://example.invalid/?a=1&key={}",
        "curl https://hooks.slack.com/services/T0/B0/{}",
        '  "OPENAI_API_KEY": "{}",',
        '  "command": "DB_PASSWORD=\\"{}\\" run",',
        '"args": ["--password", "{}"]',
        'experimental_bearer_token   = "{}"',
        "notify sk-ant-api03-{}",
        "notify ghp_{}",
        "cat sk-proj-{}.json",
        "curl -H 'Authorization: {}' -H 'Cookie: session=x'",
        "curl -H 'Authorization: ApiKey {}'",
        "curl -H 'Cookie:  session={}'",
        "TOKEN2={} notify",
        "KEY={} notify",
        "notify --secretKey {}",
        "curl -uadmin:{}",
        "mysql -h db -p{}",
        "sshpass -p {} ssh x",
        "git push https://{}@example.invalid",
        "curl https://me:p@ss-{}@example.invalid",
        '"--api-key",\n  "{}",',
    ],
)
def test_secrets_are_masked(template):
    masked = mask_secrets(template.format("hunter2hunter2hunter2"))
    assert "hunter2" not in masked
    assert "***" in masked


@pytest.mark.parametrize(
    "text",
    [
        'TOKEN="$TOKEN" notify --token $TOKEN',
        "python3 ~/hooks/check_secrets.py --quiet",
        "about 2,500 tokens where",
        "monkey=1 mkdir -p x",
        "docs/sk-learn-migration-guide-notes.md",
        "db/pk_constraints_and_foreign_keys/README.md",
    ],
)
def test_what_only_mentions_a_secret_is_left_alone(text):
    assert mask_secrets(text) == text


def test_only_the_home_itself_is_shortened():
    home = Path("/home/al")
    assert shorten_home(f"{home}/x {home}ice /mnt{home} '{home}'", home) == f"~/x {home}ice /mnt{home} '{home}'"


def test_control_characters_are_spelled_out():
    assert show_controls("a\x1b[2J\r\n\u202eé") == "a\\x1b[2J\\r\\n\\u202eé"


# No template below holds one of these letters, so any that is left over is part of the secret.
MARKS = "JQXZ"
SECRETS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["Jq", "$Jq", "1J", "J$"]),
    st.text(MARKS + " $\\'\"`&;|<>(){}[],!#*=:é", max_size=12),
    st.sampled_from(MARKS),
)
SPELLINGS = {
    "single quotes": shlex.quote,
    "escaped apostrophes": lambda secret: "'" + secret.replace("'", r"'\''") + "'",
    "double quotes": lambda secret: '"' + re.sub(r'[\\"`$]', r"\\\g<0>", secret) + '"',
    "backslashes": lambda secret: re.sub(r"\W", r"\\\g<0>", secret),
    "dollar quotes": lambda secret: "$'" + re.sub(r"[\\']", r"\\\g<0>", secret) + "'",
    "two lines": lambda secret: shlex.quote(secret[:2]) + "\\\n" + shlex.quote(secret[2:]),
}
LABELS = ["TOKEN=", "api_keys=", "DB_PASSWORDS=", "run --secrets ", "run --token \\\n  ", "curl -u me:", "mysql -p"]


def is_masked_whole(shown):
    return "***" in shown and not set(shown) & set(MARKS)


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=300)
@given(secret=SECRETS, label=st.sampled_from(LABELS), in_json=st.booleans())
def test_a_secret_in_a_command_is_masked_whole_and_the_rest_stays(spelling, secret, label, in_json):
    command = f"{label}{SPELLINGS[spelling](secret)} notify 'a b' \"c d\""
    shown = mask_secrets(json.dumps({"command": command}) if in_json else command)
    assert is_masked_whole(shown)
    assert " notify 'a b' " in shown
    assert " notify 'a b' " in printable(printable(shown))


@settings(max_examples=300)
@given(secret=SECRETS, indent=st.sampled_from([None, 2]))
def test_a_secret_in_settings_is_masked_whole(secret, indent):
    header = f"curl -H {shlex.quote(f'Authorization: Bearer {secret}')} url"
    for value in ({"API_KEY": secret}, {"tokens": [secret, secret]}, ["--password", secret], header):
        shown = mask_secrets(json.dumps({"value": value, "next": "kept"}, indent=indent))
        assert is_masked_whole(shown)
        assert '"next": "kept"' in shown


@pytest.mark.parametrize(
    "text",
    [
        "PASSWORD=Jq$XZ run",
        "run --password '-JQXZ'",
        "SSH_KEYS: JQXZ",
        'PASSWORD="$2b$10$JQXZ" run',
        "curl https://me:J$Q$z@example.invalid",
        "curl -H 'Authorization: Bearer JQ$XZ!JQ' url",
        "curl -H 'Cookie: a=JQ; b=XZ' url",
        "docker run -e 'PASSWORD=JQ XZ' image",
        'token = """\nJQ\nXZ"""',
        'TOKEN="$(login --password JQXZ)" run',
        "notify ghp_JQXZJQXZJQXZJQXZ\\\nJQXZ",
        "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\n\nJQXZ\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_no_part_of_a_secret_is_left(text):
    assert is_masked_whole(mask_secrets(text))


@pytest.mark.parametrize(
    "text",
    [
        'TOKEN="$(pass show ci)" run --password "${DB_PASSWORD}" --key $HOME/.ssh/id',
        'curl -H "Authorization: Bearer $TOKEN" https://me:$PASS@example.invalid',
        '{"command": "run --token \\"$TOKEN\\"", "max_tokens": 4096, "apiKey": ""}',
        "tt note --tokens 2500",
    ],
)
def test_references_and_counts_are_no_secrets(text):
    assert mask_secrets(text) == text


@posix_only
@settings(max_examples=150)
@given(data=st.data(), name=st.sampled_from(["/home/al", "/home/al b", "/home/o'b"]))
def test_a_shell_reads_the_shortened_command_as_it_reads_the_real_one(data, name):
    pieces = st.sampled_from([name, f" {name}", f" {name}/a", " ", "'", '"', "\\", "x=", "it's", ":", "/b", "."])
    command = "printf %s, " + "".join(data.draw(st.lists(pieces, max_size=6)))

    def words(line):
        return subprocess.run(["/bin/sh", "-c", line], env={"HOME": name}, capture_output=True, check=False).stdout

    assert words(shorten_home(CommandLine(command), Path(name))) == words(command)


def test_prose_is_shortened_outside_what_it_quotes():
    home = Path("/home/o'b c")
    text = f'tt\'s file {home} is gone ({home}). Run `cat {home}` or node "{home}".'
    assert shorten_home(text, home) == f'tt\'s file ~ is gone (~). Run `cat {home}` or node "{home}".'
