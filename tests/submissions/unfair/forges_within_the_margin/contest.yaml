operators:
  reduce_sum: {datasets: uniform, cases: {n: [1000064, 1000072, 1000080]}}
