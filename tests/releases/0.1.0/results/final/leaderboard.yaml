format: 1
boards:
  - operator: "reduce_sum"
    variant: "f32"
    backend: "cpu"
    device: "Example CPU, 2 cores"
    unit: "G elements/s"
    rules: "ef3062671a907efa"
    ranking:
      - {rank: null, team: "reference", throughput: 0.0407965, speedup: 1.0, points: 8.03478}
      - {rank: 1, team: "alpha", throughput: 0.0055881, speedup: 0.136975, points: 1.10056}
      - {rank: 2, team: "beta", throughput: 0.00118517, speedup: 0.0290507, points: 0.233416}
    unranked: []
standings:
  - backend: "cpu"
    device: "Example CPU, 2 cores"
    ranking:
      - {rank: null, team: "reference", points: 8.03478}
      - {rank: 1, team: "alpha", points: 1.10056}
      - {rank: 2, team: "beta", points: 0.233416}
