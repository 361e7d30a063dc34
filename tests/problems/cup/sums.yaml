# A competition in GPU MODE's format.
name: Sums
problems:
  - {directory: sums/halves_py, name: halves, deadline: "2100-01-01", gpus: [H100]}
  - {directory: sums/ring_py, name: ring, deadline: "2100-01-01", gpus: [MI300x8]}
