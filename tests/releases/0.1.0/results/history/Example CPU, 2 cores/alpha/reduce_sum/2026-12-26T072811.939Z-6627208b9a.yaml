format: 1
team: "alpha"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "147f33ebed27e4f69d814d50c8780afb22bc763c232d771b4655e45ee8f1dd84"
  path: "/srv/cup/submissions/alpha/reduce_sum.cpp"
  digest: "436e9c9a51d18dd77711b6e768cf4984c887cf41331ad9d86c2806720f69d6aa"
  likeness: "fd1a564a41f7817f"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "26e49122837aeca416b3a459c93e02dd"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 20480, device_bytes: 0}
verdict: "accepted"
reason: ""
warnings: []
variants:
  - variant: "f32"
    verdict: "accepted"
    reason: ""
    cases:
      - {n: 999, dataset: "uniform", time_us: 20135.8, reference_us: 111.185, floor_us: 4.19075, throughput: 4.96131e-05, samples: 7, noise: 0.00053, tolerance_used: 8.48769e-06, second_clock_us: 20176.0}
      - {n: 5001, dataset: "uniform", time_us: 20134.1, reference_us: 111.34, floor_us: 5.14317, throughput: 0.000248384, samples: 7, noise: 0.00041, tolerance_used: 7.58012e-06, second_clock_us: 20180.5}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:11.939Z"
  judge: "opjudge 0.1.0"
  host: "judge1"
  device_id: "cores-0-1"
  driver: "Linux 7.3.0-fc-v793"
  noise: "governor: none is visible; other work: the load average is 0.8"
  compiler: "gcc version 12.2.0 (Debian 12.2.0-14+deb12u1)"
  flags: "-std=c++20 -O3 -march=native -fopenmp -fPIC -shared -fvisibility=hidden -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -Wl,-z,defs -Wl,--as-needed -isystem /usr/local/cuda/include/cccl"
  commit: "6627208b9adadbec2c63ff32c1efb4829f6fc54b"
  contest: "Spring cup"
  contest_file: "/srv/cup/contest.yaml"
  contest_sha256: "a594995c8679f70b663db77d92687b4bf8b574cf0aedcc2786ec44e6749b8569"
  suite: ""
  mode: "all"
  call_time: "10s"
  memory: "17179869184"
seconds: 0.799358
fingerprint: "b2c5e933d82f9e9f"
