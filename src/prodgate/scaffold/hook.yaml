- repo: local
  hooks:
    - id: prodgate
      name: prodgate
      entry: prodgate validate --committed
      language: system
      pass_filenames: false
      always_run: true
      verbose: true
      stages: [pre-commit, pre-merge-commit, manual]
