extends: smoke
limits: {source_size: 64}
operators: [topk_pair]
