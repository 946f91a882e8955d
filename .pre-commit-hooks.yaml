- id: prodgate
  name: prodgate
  description: Checks the production configuration of dlt, dbt, ETLantic and SAYN projects.
  entry: prodgate validate --committed
  language: python
  # The whole staged tree is checked, even for a commit that only deletes a file.
  pass_filenames: false
  always_run: true
  # Otherwise pre-commit hides the warnings of a check that passes.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
