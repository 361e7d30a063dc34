algorithm: "ReduceSum"
data_types:
  input: "float"
  output: "float"
formulas:
  throughput: "elements / time(s) / 1e9 (G/s)"
performance_data:
  - data_size: 999
    time_ms: 0.797708
    throughput_gps: 0.001252
    data_type: "float"
  - data_size: 5001
    time_ms: 0.808370
    throughput_gps: 0.006187
    data_type: "float"
