format: 1
contest: "Softmax cup"
suite: ""
keep: "latest"
points: "floor"
guests: []
operators:
  - {operator: "softmax", weight: 1.0, variants: 1}
disqualified: []
