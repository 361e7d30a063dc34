extends: smoke
limits: {memory: 256Mi}
operators: [topk_pair]
