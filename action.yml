name: proofmark
description: Score a security scanner on proofmark, and fail when it falls short or has got worse
branding: { icon: check-circle, color: blue }

inputs:
  scanner:
    description: A recipe file, a shipped recipe or PROVIDER:MODEL. Leave it out to gate a run that is in run-dir already
  run-dir:
    description: The run folder
    default: proofmark-run
  seed:
    description: Decides any --limit, --shard and edition. It tells a scanner nothing of the ids or halves
    default: "1"
  arguments:
    description: Further arguments of `proofmark run`, split at spaces. `--task pr`, `triage` or `fix` chooses the kind of task
  min-score:
    description: Fail under this score, which runs from 0 to 100
  min-recall:
    description: Fail when a smaller share of the vulnerabilities is found, such as 0.3. Not for fixes
  min-precision:
    description: Fail when a smaller share of the findings is true, such as 0.5. Not for fixes
  max-false-alarms:
    description: Fail with more false positives than this. Not for fixes
  baseline:
    description: A run folder or its result.json, of the same kind of task. Fail when a case has got worse since
  junit:
    description: A file to write JUnit XML to

outputs:
  score:
    description: The run's score
    value: ${{ steps.score.outputs.score }}

runs:
  using: composite
  steps:
    - name: Install proofmark and a sandbox
      shell: bash
      run: |
        if [ "$RUNNER_OS" = Linux ] && ! command -v bwrap >/dev/null; then
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
        fi
        # Ubuntu 24.04 keeps bubblewrap from its namespaces. Only a throw-away machine has that lifted.
        if [ "$RUNNER_ENVIRONMENT" = github-hosted ] && [ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns ]; then
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        fi
        command -v proofmark >/dev/null || cargo install --locked --path "$GITHUB_ACTION_PATH"
    - name: Run and gate
      id: score
      shell: bash
      # Through variables, so that no input is read as a command.
      env:
        SCANNER: ${{ inputs.scanner }}
        RUN_DIR: ${{ inputs.run-dir }}
        SEED: ${{ inputs.seed }}
        ARGUMENTS: ${{ inputs.arguments }}
        MIN_SCORE: ${{ inputs.min-score }}
        MIN_RECALL: ${{ inputs.min-recall }}
        MIN_PRECISION: ${{ inputs.min-precision }}
        MAX_FALSE_ALARMS: ${{ inputs.max-false-alarms }}
        BASELINE: ${{ inputs.baseline }}
        JUNIT: ${{ inputs.junit }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
