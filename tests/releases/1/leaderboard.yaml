format: 1
boards:
  - operator: "reduce_sum"
    variant: "f32"
    backend: "cpu"
    device: "Some CPU"
    unit: "G elements/s"
    rules: "c89d2fe2839fc2fa"
    ranking:
      - {rank: null, team: "reference", throughput: 1.80248, speedup: 1.0, points: 25.9309}
      - {rank: 1, team: "old", throughput: 0.982924, speedup: 0.545318, points: 14.1406}
    unranked:
      - {team: "older", verdict: "wrong_answer", reason: "At n=1 dataset=uniform (seed e7825a0a6fffb17863de3dc21a99f929), out[0] is 4.28117418 but should be -938.323257 +- 4.7 (1 of 1 elements differs); the worst error is 200 times its tolerance."}
standings:
  - backend: "cpu"
    device: "Some CPU"
    ranking:
      - {rank: null, team: "reference", points: 25.9309}
      - {rank: 1, team: "old", points: 14.1406}
      - {rank: 2, team: "older", points: 0.0}
