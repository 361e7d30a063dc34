format: 1
team: "alpha"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "89bff6c5dac2a1f7a84160c4935b3866dbcde41130447744c93e14b6daaec079"
  path: "/srv/cup/submissions/alpha/reduce_sum.cpp"
  digest: "5df1d8fed40487e934bf422747c7144cee78b53f76babaf5cee3a172c4973046"
  likeness: "1787ba7c965a7cd5"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "3200db54a0baa21a4feece5e5f2631e0"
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
      - {n: 999, dataset: "uniform", time_us: 797.708, reference_us: 111.185, floor_us: 5.33251, throughput: 0.00125234, samples: 7, noise: 0.01289, tolerance_used: 5.32746e-06, second_clock_us: 817.608}
      - {n: 5001, dataset: "uniform", time_us: 808.37, reference_us: 111.34, floor_us: 6.2439, throughput: 0.00618652, samples: 7, noise: 0.01034, tolerance_used: 7.55763e-06, second_clock_us: 834.212}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:20.371Z"
  judge: "opjudge 0.1.0"
  host: "judge1"
  device_id: "cores-0-1"
  driver: "Linux 7.3.0-fc-v793"
  noise: "governor: none is visible; other work: the load average is 1.1"
  compiler: "gcc version 12.2.0 (Debian 12.2.0-14+deb12u1)"
  flags: "-std=c++20 -O3 -march=native -fopenmp -fPIC -shared -fvisibility=hidden -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -Wl,-z,defs -Wl,--as-needed -isystem /usr/local/cuda/include/cccl"
  commit: "82aef5e18b2507d58d77a2f00eff9b8f367ddbf5"
  contest: "Spring cup"
  contest_file: "/srv/cup/contest.yaml"
  contest_sha256: "a594995c8679f70b663db77d92687b4bf8b574cf0aedcc2786ec44e6749b8569"
  suite: ""
  mode: "all"
  call_time: "10s"
  memory: "17179869184"
seconds: 0.434328
fingerprint: "2c33391c3007d13b"
