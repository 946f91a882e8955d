name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  build:
    name: Build the wheel and the source archive
    runs-on: ubuntu-latest
    permissions:
      contents: write # to attach the files to a draft release
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.13"
      - run: pip install build
      # The wheel is built from the source archive, so this proves that both are whole.
      - run: python -m build
      - name: Check the wheel, and that its version is the tag's
        run: |
          python -m venv "$RUNNER_TEMP/wheel"
          "$RUNNER_TEMP/wheel/bin/pip" install dist/*.whl
          prodgate="$RUNNER_TEMP/wheel/bin/prodgate"
          diff <("$prodgate" --version) <(echo "prodgate ${GITHUB_REF_NAME#v}")
          "$prodgate" validate examples/{dbt,dlt,etlantic,sayn} --committed
      - name: Attach both to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes "See CHANGELOG.md."
