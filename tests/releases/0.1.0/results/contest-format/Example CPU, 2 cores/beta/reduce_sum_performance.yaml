algorithm: "ReduceSum"
data_types:
  input: "float"
  output: "float"
formulas:
  throughput: "elements / time(s) / 1e9 (G/s)"
performance_data:
  - data_size: 999
    time_ms: 4.154810
    throughput_gps: 0.000240
    data_type: "float"
  - data_size: 5001
    time_ms: 4.223321
    throughput_gps: 0.001184
    data_type: "float"
