extends: smoke
limits: {memory: 32Mi}
operators: [topk_pair]
