extends: smoke
limits: {compile_time: 2s}
operators: [topk_pair]
