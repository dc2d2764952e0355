#!/bin/bash
# Scans in shards as a SLURM job array:
#
#     sbatch scripts/scan.slurm parts huge.txt --skip rank0
#
# The first argument is the folder of parts; the rest go to `trawl scan`. `--findings` names a folder
# of parts too. Submit the same command again to finish shards that ran out of time.
# For another number of shards, add `--array=1-N`. To submit only some again, add `--array=7,12`.
# If the folder has no part yet, say how many there are too: SHARDS=64 sbatch --array=7,12 ...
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
# An array of only some tasks does not say how many shards there are. The names of earlier parts do.
shards=${SHARDS:-}
for earlier in "$parts"/puzzles-*-of-*.parquet*; do
    [[ -e $earlier && $earlier =~ -of-([0-9]+)\.parquet[^/]*$ ]] || continue
    if ((${shards:=${BASH_REMATCH[1]}} != BASH_REMATCH[1])); then
        echo "scan.slurm: $earlier is not one of $shards shards; use a new folder" >&2
        exit 1
    fi
done
: "${shards:=$SLURM_ARRAY_TASK_COUNT}"
if ((SLURM_ARRAY_TASK_COUNT > shards || ${SLURM_ARRAY_TASK_MAX:-$SLURM_ARRAY_TASK_ID} > shards)); then
    echo "scan.slurm: the array does not fit $shards shards; set SHARDS, or use a new folder" >&2
    exit 1
fi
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
