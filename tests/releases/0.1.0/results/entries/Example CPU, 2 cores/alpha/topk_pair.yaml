format: 1
team: "alpha"
operator: "topk_pair"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "topk_pair.cpp"
  sha256: "c0f092824c0b7cc5e8b9db4d9d6e02b225c924ffb1f94efa74284aa282781022"
  path: "/srv/cup/submissions/alpha/topk_pair.cpp"
  digest: "9689913b913c42799335c9b7b26845c5ef7eeb1912f554f3801e6c084d3bf971"
  likeness: "b2e61ae12853dd5a"
implementation: "CUSTOM_IMPL"
rules: "bf0b88b383b42aea"
seed: "aa9668dc1146a49fb1f8d9e1d6656770"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 17440768, device_bytes: 0}
verdict: "accepted"
reason: ""
warnings: []
variants:
  - variant: "f32_u32"
    verdict: "accepted"
    reason: ""
    cases:
      - {n: 5001, k: 32, order: "descending", dataset: "uniform", time_us: 27.702, reference_us: 246.348, floor_us: 5.15078, throughput: 0.180528, samples: 9, noise: 0.01866, second_clock_us: 103.387}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:13.772Z"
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
seconds: 1.83177
fingerprint: "45828d598097d153"
