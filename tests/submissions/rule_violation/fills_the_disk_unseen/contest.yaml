extends: smoke
limits: {scratch: 16Mi}
operators: [topk_pair]
