format: 1
team: "house"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "77a47ba4c14ee68917535fcf754a15ea2cb9f1ac4ea32c3b4f52713e5be3fa14"
  path: "/srv/cup/submissions/house/reduce_sum.cpp"
  digest: "78711af160a2a4574b1aa4e71e26f6e4bc805958a1666a17ecef87ce66f78bc8"
  likeness: "c0d4595371c98a40"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "54a9890e12ce5783d15b61329b21381c"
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
      - {n: 999, dataset: "uniform", time_us: 50199.4, reference_us: 111.185, floor_us: 4.19075, throughput: 1.99006e-05, samples: 7, noise: 0.00068, tolerance_used: 7.12136e-06, second_clock_us: 50205.8}
      - {n: 5001, dataset: "uniform", time_us: 50204.3, reference_us: 111.34, floor_us: 5.14317, throughput: 9.9613e-05, samples: 7, noise: 0.00054, tolerance_used: 9.18547e-06, second_clock_us: 50192.4}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:17.071Z"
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
seconds: 1.37847
fingerprint: "d4105535037dd008"
