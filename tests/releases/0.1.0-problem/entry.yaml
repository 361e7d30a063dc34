format: 1
team: "cup"
operator: "problem"
backend: "cpu"
device: "AMD EPYC, 2 cores"
unit: "G elements/s"
language: "python"
source:
  file: "entry.py"
  sha256: "06a02ae2c9078dc6948a4b78858fb2a167ca3f593a4393021f4e78c119edee41"
  path: "/tmp/cup/entry.py"
  digest: "2ab2a949e635812e973ad3dc624cad5480adea107e56fae98bc6ba2c84dcf9e4"
  likeness: "c22b36951af8307b"
implementation: "CUSTOM_IMPL"
rules: "419722d646bcdfad"
seed: "65ea3073b36388adbd1000bfed47553d"
checks_version: 1
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 716800, device_bytes: 0}
verdict: "accepted"
reason: ""
warnings: []
checked: {shapes: 1, calls: 33, suite: "quick"}
variants:
  - variant: "f32"
    verdict: "accepted"
    reason: ""
    cases:
      - {dataset: "given", time_us: 330.779, reference_us: null, floor_us: 0.09, throughput: 0.792505, samples: 29, noise: 0.0217487, second_clock_us: 445.885, unverified_us: 206.616}
    checked: {shapes: 1, calls: 33}
    doubts: ["the host was busy"]
marks: []
provenance:
  judged_at: "2026-12-31T05:19:19.517Z"
  judge: "opjudge 0.1.0"
  host: "vm"
  device_id: "cores-0-1"
  driver: "Linux 7.3.0-fc-v793"
  noise: ""
  compiler: "Python 3.12.15, torch 2.13.0, triton 3.6.0, numpy 2.5.4"
  flags: ""
  commit: ""
  contest: "quick"
  contest_file: ""
  contest_sha256: ""
  suite: "quick"
  mode: "all"
  call_time: "10s"
  memory: "17179869184"
seconds: 3.22303
submission: "c1c8ffd0faad"
submitted_at: "2026-12-31T05:19:12.021Z"
contest_rules: "1d75b5666003a324"
conditions: "64736b47a4f13224"
fingerprint: "f528ec7efc90df8b"
speedup: null
