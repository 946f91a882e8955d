name: prodgate

on: [push, pull_request]

permissions: {}

jobs:
  validate:
    name: Check production's configuration
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # for the upload, in a private repository
      security-events: write # for the upload
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.13"
      - name: Install prodgate
        env:
          PRODGATE_SOURCE: ${{ vars.PRODGATE_SOURCE }}
        run: |
          # The bare name would install whatever a stranger has published under it.
          if [[ "$PRODGATE_SOURCE" != */* ]]; then
            echo "::error::Set the repository variable PRODGATE_SOURCE to a git URL or ./path of prodgate."
            exit 1
          fi
          pip install -- "$PRODGATE_SOURCE"
      - name: Validate
        run: prodgate validate --committed --format sarif --output prodgate.sarif
      - name: Upload the findings to code scanning
        if: ${{ !cancelled() && hashFiles('prodgate.sarif') != '' }}
        # The step above is the gate, and it works where code scanning is not enabled.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
        with:
          sarif_file: prodgate.sarif
          category: prodgate
