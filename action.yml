name: prodgate
description: Checks the production configuration of dlt, dbt, ETLantic and SAYN projects, and uploads the findings.

inputs:
  targets:
    description: Folders, files or ETLantic pipeline classes to check, one a line. By default, the whole repository.
  profiles:
    description: Profiles to check, one a line. By default, every profile.
  view:
    description: What the check sees. `committed` for pull requests, `live` for the deploy job, or `default`.
    default: committed
  env-files:
    description: Dotenv, workflow or compose files whose variables are added, one a line.
  manifests:
    description: Files with the output of `helm template` or `kustomize build`, one a line.
  config:
    description: A configuration file to use instead of the repository's own.
  baseline:
    description: An earlier JSON report, whose findings do not fail the job.
  rules:
    description: Folders of rule modules to run as well, one a line.
  fail-on:
    description: The lowest level that fails the job, `error`, `warning` or `never`.
  suppressions:
    description: Whether suppressions count, `true` or `false`.
    default: "true"
  upload:
    description: Whether to upload the findings to code scanning, `true` or `false`.
    default: "true"
  category:
    description: The code scanning category. Each use of the action on a commit needs its own.
    default: prodgate

outputs:
  sarif:
    description: The path of the SARIF report. Empty if the check could not be made.
    value: ${{ steps.validate.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install prodgate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # In a container job, this Python finds its own shared library only through the path.
        # The job's later steps keep their environment, so the path is set in each step here.
        libraries="$(dirname "$(dirname "$PYTHON")")/lib"
        export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"

        folder=$(mktemp -d "$RUNNER_TEMP/prodgate.XXXXXX")
        # -I keeps the checked repository's modules off the import path.
        "$PYTHON" -I -m venv "$folder"
        "$folder/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "folder=$folder" >> "$GITHUB_OUTPUT"
        echo "libraries=$libraries" >> "$GITHUB_OUTPUT"

    - id: validate
      name: Validate
      shell: bash
      env:
        PRODGATE_FOLDER: ${{ steps.install.outputs.folder }}
        PYTHON_LIBRARIES: ${{ steps.install.outputs.libraries }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_PROFILES: ${{ inputs.profiles }}
        INPUT_VIEW: ${{ inputs.view }}
        INPUT_ENV_FILES: ${{ inputs.env-files }}
        INPUT_MANIFESTS: ${{ inputs.manifests }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_RULES: ${{ inputs.rules }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SUPPRESSIONS: ${{ inputs.suppressions }}
        INPUT_UPLOAD: ${{ inputs.upload }}
      run: |
        export LD_LIBRARY_PATH="$PYTHON_LIBRARIES${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        sarif="$PRODGATE_FOLDER/prodgate.sarif"
        arguments=(--format=sarif "--output=$sarif")

        refuse() {
          echo "::error::The input $1 must be $2."
          exit 2
        }
        # One argument for each line of $2, with $1 before it.
        add() {
          while read -r line; do
            if [ -n "$line" ]; then arguments+=("$1$line"); fi
          done <<< "$2"
        }

        case "$INPUT_VIEW" in
          committed | live) arguments+=("--$INPUT_VIEW") ;;
          default) ;;
          *) refuse view "committed, live or default" ;;
        esac
        case "$INPUT_SUPPRESSIONS" in
          true) ;;
          false) arguments+=(--no-suppressions) ;;
          *) refuse suppressions "true or false" ;;
        esac
        case "$INPUT_UPLOAD" in
          true | false) ;;
          *) refuse upload "true or false" ;;
        esac
        add --profile= "$INPUT_PROFILES"
        add --env-file= "$INPUT_ENV_FILES"
        add --manifests= "$INPUT_MANIFESTS"
        add --config= "$INPUT_CONFIG"
        add --baseline= "$INPUT_BASELINE"
        add --rules= "$INPUT_RULES"
        add --fail-on= "$INPUT_FAIL_ON"
        arguments+=(--)
        add "" "$INPUT_TARGETS"

        status=0
        "$PRODGATE_FOLDER/bin/prodgate" validate "${arguments[@]}" || status=$?
        if [ -f "$sarif" ]; then echo "sarif=$sarif" >> "$GITHUB_OUTPUT"; fi
        exit "$status"

    # This runs even when findings have failed the step above, which then fails the job.
    - id: upload
      name: Upload the findings to code scanning
      if: ${{ !cancelled() && inputs.upload == 'true' && steps.validate.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.validate.outputs.sarif }}
        category: ${{ inputs.category }}
