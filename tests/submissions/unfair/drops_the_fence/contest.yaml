operators:
  reduce_sum: {datasets: uniform, cases: {n: [1000064, 1000065, 1000066, 1000067, 1000068]}}
