name: tt
description: Checks that a repository's committed hooks for coding agents load, start and guard.
branding:
  icon: shield
  color: green

inputs:
  path:
    description: The project's folder.
    default: "."
  strict:
    description: Fail on warnings too.
    default: "false"
  tests:
    description: Run the [[test]] tables of tt.toml. This starts the repository's hooks.
    default: "true"
  base:
    description: Review the branch against this commit, in the summary. Empty for no review.
    default: ${{ github.event.pull_request.base.sha }}
  upload-sarif:
    description: "Send the findings to code scanning. The job needs `security-events: write`."
    default: "false"

outputs:
  sarif:
    description: The file that holds the doctor's findings as SARIF.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    # Inputs reach the script as variables, so that none is read as code.
    - id: check
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_TESTS: ${{ inputs.tests }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/tt"
        PYTHON=$RUNNER_TEMP/tt/bin/python
        [ "$RUNNER_OS" != Windows ] || PYTHON=$RUNNER_TEMP/tt/Scripts/python.exe
        "$PYTHON" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        "$PYTHON" -I "$GITHUB_ACTION_PATH/scripts/action.py"
    - if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: tt
