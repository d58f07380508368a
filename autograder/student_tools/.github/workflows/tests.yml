name: Public tests

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  progress:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - name: Install
        run: python -m pip install --quiet -r requirements.txt
      - name: Run the public tests
        # Whatever your code prints is shown as text, and never read as a workflow command.
        run: |
          token="$(python -c 'import secrets; print(secrets.token_hex(16))')"
          echo "::stop-commands::$token"
          trap 'echo "::$token::"' EXIT
          python -m pytest
