format: 1
team: "reference"
operator: "reduce_sum"
backend: "cpu"
device: "Some CPU"
unit: "G elements/s"
source: {file: "reduce_sum.cpp", sha256: "93ee0d7612a120ca1b7002a45f1b54edff494bbe56ff9d4818b3be05ab068176"}
implementation: "DEFAULT_REF_IMPL"
rules: "c89d2fe2839fc2fa"
seed: "3fb9d049530e11f8351b988e5f8e6895"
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
      - {n: 1000000, dataset: "uniform", time_us: 554.79, reference_us: 554.79, floor_us: 143.862, throughput: 1.80248, samples: 19, noise: 0.03028, tolerance_used: 0.00422681}
