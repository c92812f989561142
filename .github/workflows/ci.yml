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
      - run: python -m pip install -e ".[dev]"
      - run: ruff check .
      - run: ruff format --check .
      - run: mypy
      - run: lint-imports

  tests:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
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
      - name: Allow the namespaces of the tests and of Codex's sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m pip install -e ".[dev]"
      - run: python -m pytest -n logical --dist worksteal

  # What a user does, from the wheel. Once a week it meets the newest hosts instead of the tested ones.
  smoke:
    name: ${{ github.event_name == 'schedule' && 'weekly smoke, newest hosts' || 'smoke' }} (${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      CODEX_RELEASE: ${{ github.event_name == 'schedule' && 'latest' || '0.177.3' }}
      CLAUDE_RELEASE: ${{ github.event_name == 'schedule' && 'latest' || '2.1.358' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Allow the namespaces of Codex's sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - run: python -m pip install dist/*.whl
      - run: npm install --global "@openai/codex@$CODEX_RELEASE" "@anthropic-ai/claude-code@$CLAUDE_RELEASE"
      - run: tt install --yes --trust
      # Naming the hosts makes one that is not found a failure.
      - run: tt smoke --yes --host codex --host claude
      - run: tt doctor
      - run: tt uninstall --yes
