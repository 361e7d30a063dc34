format: 1
team: "reference"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "93ee0d7612a120ca1b7002a45f1b54edff494bbe56ff9d4818b3be05ab068176"
  path: "/srv/opjudge/share/opjudge/reference/reduce_sum.cpp"
  digest: "17aa28dc58f18c6536ce44bce968f2da76d5afed419a7a70e587ca737722ff03"
  likeness: "8111e504033bf5f7"
implementation: "DEFAULT_REF_IMPL"
rules: "7493f53d1f82d79d"
seed: "bf9c3188642789b360a5e93237e003ae"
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
      - {n: 999, dataset: "uniform", time_us: 111.185, reference_us: 111.185, floor_us: 4.19075, throughput: 0.00898502, samples: 17, noise: 0.01602, tolerance_used: 0.000144783, second_clock_us: 121.292}
      - {n: 5001, dataset: "uniform", time_us: 111.34, reference_us: 111.34, floor_us: 5.14317, throughput: 0.0449165, samples: 29, noise: 0.01547, tolerance_used: 0.00040704, second_clock_us: 121.197}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:06.384Z"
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
seconds: 1.81677
fingerprint: "925654484be23a07"
