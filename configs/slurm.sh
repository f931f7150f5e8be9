#!/bin/bash
# Runs a config on a Dask cluster that lives as long as the Slurm job: sbatch slurm.sh [CONFIG]
# On nodes without GPUs: HARARY_WORKER="dask worker --nthreads 1" sbatch --gpus-per-node=0 slurm.sh
#SBATCH --nodes=2 --ntasks-per-node=1 --gpus-per-node=4 --cpus-per-task=8 --mem=64G --time=1:00:00
#SBATCH --requeue --open-mode=append --signal=B:TERM@60
set -eu
file=$PWD/scheduler-$SLURM_JOB_ID.json
rm -f "$file"
cluster=(--scheduler-file "$file" --no-dashboard --dashboard-address 127.0.0.1:0
  --tls-ca-file tls/ca.pem --tls-cert tls/cluster.pem --tls-key tls/cluster.key)

dask scheduler --protocol tls --port 0 ${HARARY_HOST:+--host "$HARARY_HOST"} "${cluster[@]}" &
scheduler=$!
until [ -s "$file" ]; do
  if ! kill -0 "$scheduler" 2>/dev/null || ((SECONDS > 300)); then
    echo "The Dask scheduler did not start." >&2
    exit 4
  fi
  sleep 1
done

# Some releases of Slurm do not pass the job's CPUs on to srun. --mem=0 is all of the job's memory.
# shellcheck disable=SC2086
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --mem=0 \
  ${HARARY_WORKER:-dask cuda worker} --memory-limit 0 "${cluster[@]}" &
exec harary run "${1:-slurm.yaml}" --set "scheduler=$file"
