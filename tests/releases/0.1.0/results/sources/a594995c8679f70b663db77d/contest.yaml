name: Spring cup
extends: smoke
keep: best
guests: [house]
teams: {alpha: [alice, ann], beta: bob}
disqualified: {copier: sent another team's file}
operators:
  reduce_sum:
    datasets: [uniform, integers]
    cases: {n: [999, 5001], dataset: uniform}
  topk_pair:
    weight: 2
    cases: {n: 5001, k: 32, order: descending, dataset: uniform}
