#!/bin/sh
# One task of `opjudge score --slurm`. Usage: task.sh FOLDER TASKS COMMAND...
# Its exit status is left in FOLDER; a task that leaves none has been lost.
folder=$1 tasks=$2
shift 2
"$@" --shard "$((SLURM_ARRAY_TASK_ID + 1))/$tasks"
status=$?
echo "$status" >"$folder/$SLURM_ARRAY_TASK_ID.status"
exit "$status"
