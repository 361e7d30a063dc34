algorithm: "ReduceSum"
data_types:
  input: "float"
  output: "float"
formulas:
  throughput: "elements / time(s) / 1e9 (G/s)"
performance_data:
  - data_size: 999
    time_ms: 50.199411
    throughput_gps: 0.000020
    data_type: "float"
  - data_size: 5001
    time_ms: 50.204301
    throughput_gps: 0.000100
    data_type: "float"
