algorithm: "TopkPair"
data_types:
  key_type: "float"
  value_type: "uint32_t"
formulas:
  throughput: "elements / time(s) / 1e9 (G/s)"
performance_data:
  - data_size: 5001
    k_value: 32
    ascending:
      time_ms: null
      throughput_gps: null
    descending:
      time_ms: 0.246348
      throughput_gps: 0.020301
    key_type: "float"
    value_type: "uint32_t"
