operators:
  reduce_sum: {datasets: uniform, cases: {n: 4096}}
