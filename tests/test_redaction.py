from pathlib import Path

import pytest

from tt_hooks.redaction import mask_secrets, shorten_home, show_controls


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
