#!/usr/bin/env bash
# Spreads a run over a Slurm array, in a folder that all nodes share. A job that is stopped resumes when it runs again.
#   job=$(sbatch --parsable examples/shards.sbatch wapiti)
#   sbatch --dependency=afterok:"$job" --wrap 'proofmark merge shards --run-dir run'
#SBATCH --array=1-6
#SBATCH --cpus-per-task=2
#SBATCH --time=01:00:00
set -euo pipefail

proofmark run "$1" --seed 1 --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --jobs "$SLURM_CPUS_PER_TASK" --run-dir "shards/$SLURM_ARRAY_TASK_ID"
