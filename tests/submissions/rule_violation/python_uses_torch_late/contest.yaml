extends: smoke
operators:
  reduce_sum: {forbid: torch}
