format: 1
contest: "Spring cup"
suite: ""
keep: "best"
points: "floor"
guests: ["house"]
operators:
  - {operator: "reduce_sum", weight: 1.0, variants: 1}
  - {operator: "topk_pair", weight: 2.0, variants: 1}
disqualified:
  - {team: "copier", reason: "sent another team's file"}
