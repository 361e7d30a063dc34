format: 1
team: "团队 7"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "5021655f94eb9ea2e1dc61620798e89846663dc23498ff94e6364a5af23154e0"
  path: "/srv/cup/submissions/团队 7/reduce_sum.cpp"
  digest: "3b7d74adca9a70cb0928ea51c4a6603fff3c95fb1bee13eff02276c8acdc12a4"
  likeness: "278e3ac9647331f7"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "3811fd456db7eab36275b312f052812a"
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
      - {n: 999, dataset: "uniform", time_us: 16202.6, reference_us: 111.185, floor_us: 4.19075, throughput: 6.16569e-05, samples: 7, noise: 0.00037, tolerance_used: 7.18533e-06, second_clock_us: 16230.3}
      - {n: 5001, dataset: "uniform", time_us: 16204.7, reference_us: 111.34, floor_us: 5.14317, throughput: 0.000308613, samples: 7, noise: 0.00145, tolerance_used: 7.37882e-06, second_clock_us: 16220.7}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:17.848Z"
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
seconds: 0.775733
fingerprint: "d93262106fadbc00"
