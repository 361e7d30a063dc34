algorithm: "ReduceSum"
data_types:
  input: "float"
  output: "float"
formulas:
  throughput: "elements / time(s) / 1e9 (G/s)"
performance_data:
  - data_size: 999
    time_ms: 7.193335
    throughput_gps: 0.000139
    data_type: "float"
  - data_size: 5001
    time_ms: 7.223924
    throughput_gps: 0.000692
    data_type: "float"
