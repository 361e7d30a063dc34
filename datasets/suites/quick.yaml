# A few mid-sized ranked cases for each operator.
format: 1
name: quick
operators:
  topk_pair:
    cases:
      - {n: 1M, k: [32, 1024], order: descending}
      - {n: 2^22, k: 256, order: ascending, backends: cpu}
      - {n: 2^24, k: [32, 1024], order: ascending, backends: [cuda, hip]}
