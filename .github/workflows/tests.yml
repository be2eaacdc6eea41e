name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      # The stored games and replays are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: The README's line gives native speed
        run: |
          pip install uv
          uv tool install ".[cc,lsp]"
          "$(uv tool dir --bin)/rulekit" simulate hugo -n 10000 --backend native

      - run: pip install --editable ".[dev]"

      - name: Tests
        if: runner.os == 'Linux'
        run: .ci/run

      # The pages are tried in a browser, and the C under sanitizers, on Linux alone.
      - name: Tests
        if: runner.os == 'macOS'
        run: pytest -q -n auto --ignore tests/report/test_browser.py --ignore tests/table --ignore tests/corpus/test_sanitizers.py

      # The other files that are left out need the signals, devices or shell of POSIX.
      - name: Tests
        if: runner.os == 'Windows'
        run: |
          python benchmarks/platforms/on_windows.py
          PYTHONUTF8=1 pytest -q -n auto \
            --ignore tests/report/test_browser.py --ignore tests/table --ignore tests/corpus/test_sanitizers.py \
            --ignore tests/adapters/test_packaging.py --ignore tests/backends/test_cache.py \
            --ignore tests/cli/test_commands.py --ignore tests/analysis/solve/test_commands.py \
            --ignore tests/analysis/simulate/test_cluster.py --ignore tests/analysis/simulate/test_in_operation.py
