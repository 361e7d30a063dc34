name: Spring cup
extends: smoke
operators:
  reduce_sum:
    datasets: [uniform]
    cases: {n: 5001, dataset: uniform}
