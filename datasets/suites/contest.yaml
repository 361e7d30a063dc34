# The full sweep.
format: 1
name: contest
operators:
  topk_pair:
    cases:
      - {n: [1M, 2^27], k: [32, 50, 100, 256, 1024], order: [ascending, descending]}
      - {n: [2^29, 2^30], k: [32, 50, 100, 256, 1024], order: [ascending, descending], backends: [cuda, hip]}
