operators:
  topk_pair:
    cases: {n: 2^30, k: 32, order: ascending}
