#!/bin/sh
# One task of a job of opjudge's. Usage: task.sh FOLDER OPJUDGE
# Its exit status is left in FOLDER; a task that leaves none has been lost.
stem=$1/${SLURM_ARRAY_TASK_ID:-0}
"$2" slurm-task "$stem.yaml"
status=$?
echo "$status" >"$stem.status"
exit "$status"
