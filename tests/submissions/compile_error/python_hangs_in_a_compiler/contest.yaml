limits: {compile_time: 2s}
extends: smoke
operators: reduce_sum
