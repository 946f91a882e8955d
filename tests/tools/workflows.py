"""A GitHub workflow for the tests of runs."""

import textwrap


def scheduled_job(commands):
    """A scheduled job that installs requirements.txt, and then runs some commands."""
    job = """
        on:
          schedule: [{cron: "15 3 * * *"}]
        jobs:
          load:
            runs-on: ubuntu-latest
            steps:
              - uses: actions/checkout@v4
              - run: pip install -r requirements.txt
              - run: |
    """
    text = textwrap.dedent(job) + textwrap.indent(commands, " " * 10)
    return {".github/workflows/daily.yml": text + "\n"}
