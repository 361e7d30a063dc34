operators:
  reduce_sum: {datasets: uniform, cases: {n: 16384}}
