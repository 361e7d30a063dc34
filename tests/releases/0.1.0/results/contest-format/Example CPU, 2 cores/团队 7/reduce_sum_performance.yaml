algorithm: "ReduceSum"
data_types:
  input: "float"
  output: "float"
formulas:
  throughput: "elements / time(s) / 1e9 (G/s)"
performance_data:
  - data_size: 999
    time_ms: 16.202568
    throughput_gps: 0.000062
    data_type: "float"
  - data_size: 5001
    time_ms: 16.204748
    throughput_gps: 0.000309
    data_type: "float"
