format: 1
team: "reference"
operator: "topk_pair"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "topk_pair.cpp"
  sha256: "7d3fa2984b0153277880d05f9d897391f7436f7249eb82ebd8b54778ceacc8e5"
  path: "/srv/opjudge/share/opjudge/reference/topk_pair.cpp"
  digest: "d10a71dde8d18daf54e9080c2b3d83a3d7401932ba0d83322a79a49d59234680"
  likeness: "b7f1af5fe655072f"
implementation: "DEFAULT_REF_IMPL"
rules: "bf0b88b383b42aea"
seed: "5581f4800c834cbf97bb05f4451cc956"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 83914752, device_bytes: 0}
verdict: "accepted"
reason: ""
warnings: []
variants:
  - variant: "f32_u32"
    verdict: "accepted"
    reason: ""
    cases:
      - {n: 5001, k: 32, order: "descending", dataset: "uniform", time_us: 246.348, reference_us: 246.348, floor_us: 5.15078, throughput: 0.0203006, samples: 41, noise: 0.04052, second_clock_us: 210.647}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:10.657Z"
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
seconds: 4.27199
fingerprint: "17816d2cd3e443cd"
