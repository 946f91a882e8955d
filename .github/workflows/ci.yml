name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Python ${{ matrix.python }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run

  other-systems:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: macos-latest
            tests: tests
          # The other tests need a POSIX shell, signals, pipes, or file names that Windows refuses.
          - system: windows-latest
            tests: tests/acceptance tests/documents tests/fixes tests/rules tests/server
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line ends that the tests expect
        run: git config --global core.autocrlf false
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.13"
      - run: pip install --editable ".[test]"
      - name: Check the examples
        run: prodgate validate examples/{dbt,dlt,etlantic,sayn} --committed
      - name: Run the tests
        env:
          TESTS: ${{ matrix.tests }}
        run: xargs pytest <<< "$TESTS"

  lowest-versions:
    name: Lowest versions of the dependencies
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - run: pip install uv
      - run: uv pip install --system --resolution lowest-direct --editable ".[test]"
      - run: pytest
