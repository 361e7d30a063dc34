format: 1
team: "old"
operator: "reduce_sum"
backend: "cpu"
device: "Some CPU"
unit: "G elements/s"
source: {file: "reduce_sum.cpp", sha256: "b2a35c45d76e111abc0b95bf7d68bf3f340cc1cd48b2f4cefa16c58c8210c807"}
implementation: "CUSTOM_IMPL"
rules: "c89d2fe2839fc2fa"
seed: "c6e5109023141f28aa2a283d6bcce30e"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 8192, device_bytes: 0}
verdict: "accepted"
reason: ""
warnings: []
variants:
  - variant: "f32"
    verdict: "accepted"
    reason: ""
    cases:
      - {n: 1000000, dataset: "uniform", time_us: 1017.37, reference_us: 554.79, floor_us: 143.862, throughput: 0.982924, samples: 12, noise: 0.01238, tolerance_used: 0.00476117}
