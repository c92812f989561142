name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  lint:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python scripts/check.py --lint

  # Once a week, only the tests that hold tt's model of the hosts against the hosts run, on their latest releases.
  tests:
    name: ${{ github.event_name == 'schedule' && 'latest hosts' || 'tests' }} (${{ matrix.os }}, ${{ matrix.python }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ${{ fromJSON(github.event_name == 'schedule' && '["3.14"]' || '["3.10", "3.14"]') }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the shells and terminals that tests drive
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends tmux xauth xdotool xfonts-base xterm xvfb zsh
      - if: runner.os == 'macOS'
        run: brew install tmux
      - name: Allow the namespaces of the tests and of Codex's sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m pip install -e ".[dev]"
      - name: Choose the hosts' releases
        run: |
          python scripts/host_releases.py ${{ github.event_name == 'schedule' && '--latest' || '' }} >> "$GITHUB_ENV"
          echo "TT_TEST_CACHE=$RUNNER_TEMP/hosts" >> "$GITHUB_ENV"
      - uses: actions/cache@v4
        with:
          path: ${{ env.TT_TEST_CACHE }}
          key: hosts-${{ runner.os }}-${{ runner.arch }}-${{ env.TT_TEST_CODEX }}-${{ env.TT_TEST_CLAUDE }}-${{ env.TT_TEST_COPILOT }}-${{ env.TT_TEST_GEMINI }}-${{ hashFiles('tests/lab/releases.py') }}
      - if: github.event_name != 'schedule'
        run: python -m pytest -n logical
      - if: github.event_name == 'schedule'
        run: python -m pytest -n logical -m real_host tests/hosts tests/declared tests/doctor tests/runtime

  action:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
        with:
          path: examples/team-hooks
          strict: true

  lowest-dependencies:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends tmux zsh
      - run: python scripts/lowest.py
      - run: python -m pytest -n logical -m "every_python and not real_host"

  # What a user does, from the wheel. Once a week it meets the latest hosts instead of the tested ones.
  smoke:
    name: ${{ github.event_name == 'schedule' && 'smoke, latest hosts' || 'smoke' }} (${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Allow the namespaces of Codex's sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - run: python -m pip install dist/*.whl
      - name: Choose the hosts' releases
        run: |
          python scripts/host_releases.py ${{ github.event_name == 'schedule' && '--latest' || '' }} >> "$GITHUB_ENV"
          echo "NPM_CONFIG_CACHE=$RUNNER_TEMP/npm" >> "$GITHUB_ENV"
      - uses: actions/cache@v4
        with:
          path: ${{ env.NPM_CONFIG_CACHE }}
          key: npm-${{ runner.os }}-${{ runner.arch }}-${{ env.TT_TEST_CODEX }}-${{ env.TT_TEST_CLAUDE }}-${{ env.TT_TEST_COPILOT }}-${{ env.TT_TEST_GEMINI }}
      - run: npm install --global "@openai/codex@$TT_TEST_CODEX" "@anthropic-ai/claude-code@$TT_TEST_CLAUDE"
      - run: npm install --global "@github/copilot@$TT_TEST_COPILOT" "@google/gemini-cli@$TT_TEST_GEMINI"
      - run: tt install --yes --trust
      # Naming the hosts makes one that is not found a failure.
      - run: tt smoke --yes --host codex --host claude --host copilot --host gemini
      - run: tt doctor
      - run: tt uninstall --yes
