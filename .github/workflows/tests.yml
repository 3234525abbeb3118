name: tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      OMP_NUM_THREADS: "1"
      OPENBLAS_NUM_THREADS: "1"
    steps:
      - name: Check files out as they are stored
        run: |
          git config --global core.autocrlf false
          git config --global core.symlinks true
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the tests open the last release
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        run: |
          python -m pip install --quiet uv
          python -m uv pip install --system --compile-bytecode -r requirements.lock -e .
      - name: Lint, and install the glTF validator
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: |
          ruff check .
          ruff format --check .
          mypy
          lint-imports
          make validator
      - name: Run the smoke study
        run: lookwalk run smoke --out "$RUNNER_TEMP/outputs"
      - name: Run the quick tests
        if: ${{ !cancelled() }}
        env:
          PYTHONUTF8: "1" # the tests read their own files without naming an encoding
        # With CI set a skipped test fails, and some tests need what only one platform has.
        run: env -u CI pytest -n auto --dist loadfile -m "not full"
