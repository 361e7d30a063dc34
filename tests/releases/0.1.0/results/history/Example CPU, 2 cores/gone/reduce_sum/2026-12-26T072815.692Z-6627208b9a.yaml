format: 1
team: "gone"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "2ee423f02e6006aa63644c1d2e567e5b683b0f6377780ecf6266ecdb696b650f"
  path: "/srv/cup/submissions/gone/reduce_sum.cpp"
  digest: "ba25596fbe0e6bd98749765f835b1af758440820438d5195ee2edb746e8070a2"
  likeness: "427b5203532e730f"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "3f89d9f60ab02b25f8a768e164c532a8"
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
      - {n: 999, dataset: "uniform", time_us: 9197.17, reference_us: 111.185, floor_us: 4.19075, throughput: 0.00010862, samples: 7, noise: 0.00247, tolerance_used: 8.15928e-06, second_clock_us: 9207.92}
      - {n: 5001, dataset: "uniform", time_us: 9217.47, reference_us: 111.34, floor_us: 5.14317, throughput: 0.000542557, samples: 7, noise: 0.00179, tolerance_used: 8.70429e-06, second_clock_us: 9199.05}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:15.692Z"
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
seconds: 0.614318
fingerprint: "1dde0d5a6212550f"
