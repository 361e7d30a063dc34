format: 1
team: "copier"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "5078b9e92f8f788483b52d2b1bc101c664914b2df63743e1796d809c5d696748"
  path: "/srv/cup/submissions/copier/reduce_sum.cpp"
  digest: "2f92f6bf4d55f1c74dfedff44bb2b5b786e41e4726c35c0670f418e0de45a1e3"
  likeness: "8ee562841ee8382e"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "c9ba235cc2beebbcaa86a984c8ea0750"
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
      - {n: 999, dataset: "uniform", time_us: 7193.34, reference_us: 111.185, floor_us: 4.19075, throughput: 0.000138879, samples: 7, noise: 0.00429, tolerance_used: 5.07972e-06, second_clock_us: 7278.42}
      - {n: 5001, dataset: "uniform", time_us: 7223.92, reference_us: 111.34, floor_us: 5.14317, throughput: 0.000692283, samples: 7, noise: 0.00101, tolerance_used: 7.54623e-06, second_clock_us: 7250.1}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:14.850Z"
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
seconds: 0.582825
fingerprint: "f44dd2ae1b607a75"
