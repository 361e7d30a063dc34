format: 1
team: "gamma"
operator: "topk_pair"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "topk_pair.cpp"
  sha256: "2ac82a5b959dd3724798858d87d8ca54368d86fdd87b14910b7b09ba823e38f1"
  path: "/srv/cup/submissions/gamma/topk_pair.cpp"
  digest: "57ebe65f9a940073d1442232ef927f830e4e0c6af6de962ea5983fea97ccc2d9"
  likeness: "220ead1db23cb53d"
implementation: "CUSTOM_IMPL"
rules: "bf0b88b383b42aea"
seed: "b67e0a947923c53bb6e3332d29a6d598"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 28672, device_bytes: 0}
verdict: "wrong_answer"
reason: "At n=2 k=2 order=ascending dataset=equal (seed b67e0a947923c53bb6e3332d29a6d598), values_out[0] is 460574122 but should be 1498334672 (2 of 2 elements differ)."
warnings: []
variants:
  - variant: "f32_u32"
    verdict: "wrong_answer"
    reason: "At n=2 k=2 order=ascending dataset=equal (seed b67e0a947923c53bb6e3332d29a6d598), values_out[0] is 460574122 but should be 1498334672 (2 of 2 elements differ)."
    cases: []
    failed_case: "n=2 k=2 order=ascending dataset=equal"
marks: []
provenance:
  judged_at: "2026-12-26T07:28:15.076Z"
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
seconds: 0.222945
fingerprint: "d3789bc598633953"
