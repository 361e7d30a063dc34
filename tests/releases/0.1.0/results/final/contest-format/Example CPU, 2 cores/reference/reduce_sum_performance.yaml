algorithm: "ReduceSum"
data_types:
  input: "float"
  output: "float"
formulas:
  throughput: "elements / time(s) / 1e9 (G/s)"
performance_data:
  - data_size: 5001
    time_ms: 0.122584
    throughput_gps: 0.040797
    data_type: "float"
