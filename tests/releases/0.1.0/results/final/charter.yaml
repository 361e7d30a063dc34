format: 1
contest: "Spring cup, final"
suite: ""
keep: "latest"
points: "floor"
guests: []
operators:
  - {operator: "reduce_sum", weight: 1.0, variants: 1}
disqualified: []
