#!/bin/bash
# Scans in shards as a SLURM job array:
#
#     sbatch scripts/scan.slurm parts huge.txt --skip rank0
#
# The first argument is the folder of parts; the rest go to `trawl scan`. `--findings` names a folder
# of parts too. Submit the same command again to finish shards that ran out of time.
# For another number of shards, add `--array=1-N`.
#
#SBATCH --job-name=trawl
#SBATCH --array=1-64
#SBATCH --cpus-per-task=4
#SBATCH --mem=512M
#SBATCH --time=02:00:00
#SBATCH --requeue
set -euo pipefail

parts=${1:?name the folder of parts, then the inputs}
shift
# To submit only some shards again, say how many there are: SHARDS=64 sbatch --array=7,12 ...
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
printf -v part '%0*d-of-%d.parquet' "${#shards}" "$SLURM_ARRAY_TASK_ID" "$shards"

# Each shard needs a file of its own for its findings.
words=()
while (($#)) && [[ $1 != -- ]]; do
    case $1 in
        --findings) findings=${2:?--findings needs a folder} && shift ;;
        --findings=*) findings=${1#*=} ;;
        *) words+=("$1") ;;
    esac
    shift
done
if [[ -v findings ]]; then
    mkdir -p -- "$findings"
    words+=("--findings=$findings/findings-$part")
fi

mkdir -p -- "$parts"
exec trawl scan --resume --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --output "$parts/puzzles-$part" "${words[@]}" "$@"
