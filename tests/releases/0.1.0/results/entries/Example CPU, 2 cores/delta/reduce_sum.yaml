format: 1
team: "delta"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "cfdc84d595f38d6bbb3e49e19816a682b0d0023479e7711d3b856c3322801248"
  path: "/srv/cup/submissions/delta/reduce_sum.cpp"
  digest: "f4524f49f766ff475fe59eda2a2ecff562b8187f3fc295cf15cdf477a1c60e65"
  likeness: "a26d4a2b40183c80"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "5f290baea3e0c33c46987e9a203421cf"
timing: "host clock"
confinement: []
peak_memory: {host_bytes: 0, device_bytes: 0}
verdict: "compile_error"
reason: "reduce_sum.cpp:2:14: error: expected primary-expression before ';' token"
warnings: []
variants:
  - variant: "f32"
    verdict: "compile_error"
    reason: "reduce_sum.cpp:2:14: error: expected primary-expression before ';' token"
    cases: []
marks: []
provenance:
  judged_at: "2026-12-26T07:28:14.852Z"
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
seconds: 0.000223463
fingerprint: "d39f4f2560434b62"
