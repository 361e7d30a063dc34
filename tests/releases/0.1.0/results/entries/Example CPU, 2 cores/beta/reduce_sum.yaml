format: 1
team: "beta"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "43e162a7f25a7a17a0a33f892b92230fd11e7ffd91ef8556814d134ca6526e80"
  path: "/srv/cup/submissions/beta/reduce_sum.cpp"
  digest: "13ed8f5482f1b11af270cea378ba920c598a607d91ea6234ab532408a9be2740"
  likeness: "a37881bdc5445f3c"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "8e9395013923b50b08d31960c1567b19"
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
      - {n: 999, dataset: "uniform", time_us: 4154.81, reference_us: 111.185, floor_us: 4.19075, throughput: 0.000240444, samples: 7, noise: 0.00266, tolerance_used: 9.62066e-06, second_clock_us: 4181.4}
      - {n: 5001, dataset: "uniform", time_us: 4223.32, reference_us: 111.34, floor_us: 5.14317, throughput: 0.00118414, samples: 7, noise: 0.00834, tolerance_used: 5.93037e-06, second_clock_us: 4310.34}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:14.266Z"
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
seconds: 0.492503
also_tried: "5feab5699f4cb59a"
fingerprint: "1a86170bf029d674"
