limits: {compile_memory: 1Gi}
extends: smoke
operators: reduce_sum
