extends: smoke
limits: {compile_memory: 1Gi}
operators: [topk_pair]
