format: 1
boards:
  - operator: "reduce_sum"
    variant: "f32"
    backend: "cpu"
    device: "Example CPU, 2 cores"
    unit: "G elements/s"
    rules: "7493f53d1f82d79d"
    ranking:
      - {rank: null, team: "reference", throughput: 0.0200892, speedup: 1.0, points: 4.17266}
      - {rank: 1, team: "alpha", throughput: 0.00278346, speedup: 0.138555, points: 0.578142}
      - {rank: 2, team: "beta", throughput: 0.000533591, speedup: 0.0265611, points: 0.11083}
      - {rank: 3, team: "团队 7", throughput: 0.000137942, speedup: 0.00686651, points: 0.0286516}
      - {rank: null, team: "house", throughput: 4.45237e-05, speedup: 0.0022163, points: 0.00924787}
    unranked:
      - {team: "copier", verdict: "rule_violation", reason: "Disqualified: sent another team's file"}
      - {team: "delta", verdict: "compile_error", reason: "reduce_sum.cpp:2:14: error: expected primary-expression before ';' token"}
  - operator: "topk_pair"
    variant: "f32_u32"
    backend: "cpu"
    device: "Example CPU, 2 cores"
    unit: "G elements/s"
    rules: "bf0b88b383b42aea"
    ranking:
      - {rank: 1, team: "alpha", throughput: 0.180528, speedup: 8.89279, points: 18.5935}
      - {rank: null, team: "reference", throughput: 0.0203006, speedup: 1.0, points: 2.09086}
    unranked:
      - {team: "gamma", verdict: "wrong_answer", reason: "At n=2 k=2 order=ascending dataset=equal (seed b67e0a947923c53bb6e3332d29a6d598), values_out[0] is 460574122 but should be 1498334672 (2 of 2 elements differ)."}
standings:
  - backend: "cpu"
    device: "Example CPU, 2 cores"
    ranking:
      - {rank: 1, team: "alpha", points: 37.7652}
      - {rank: null, team: "reference", points: 8.35437}
      - {rank: 2, team: "beta", points: 0.11083}
      - {rank: 3, team: "团队 7", points: 0.0286516}
      - {rank: null, team: "house", points: 0.00924787}
      - {rank: 4, team: "delta", points: 0.0}
      - {rank: 4, team: "gamma", points: 0.0}
