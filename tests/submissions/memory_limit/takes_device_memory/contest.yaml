extends: smoke
limits: {device_memory: 1Gi}
operators: [topk_pair]
