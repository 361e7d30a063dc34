format: 1
boards:
  - operator: "softmax"
    variant: "f32"
    backend: "cpu"
    device: "Example CPU, 2 cores"
    unit: "G elements/s"
    rules: "99dd1aa9cfdc4863"
    ranking:
      - {rank: 1, team: "careful", throughput: 0.0719602, speedup: 2.42296, points: 1.41953}
      - {rank: null, team: "reference", throughput: 0.0296994, speedup: 1.0, points: 0.585865}
    unranked:
      - {team: "overflows", verdict: "wrong_answer", reason: "At rows=1 columns=1031 dataset=uniform (seed 00000000000000000000000000000001), out[1] is 0 but should be 1.03678831e-27 +- 1e-31 (461 of 1031 elements differ)."}
standings:
  - backend: "cpu"
    device: "Example CPU, 2 cores"
    ranking:
      - {rank: 1, team: "careful", points: 1.41953}
      - {rank: null, team: "reference", points: 0.585865}
      - {rank: 2, team: "overflows", points: 0.0}
