algorithm: "ReduceSum"
data_types:
  input: "float"
  output: "float"
formulas:
  throughput: "elements / time(s) / 1e9 (G/s)"
performance_data:
  - data_size: 999
    time_ms: 0.111185
    throughput_gps: 0.008985
    data_type: "float"
  - data_size: 5001
    time_ms: 0.111340
    throughput_gps: 0.044916
    data_type: "float"
