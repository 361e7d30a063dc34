format: 1
team: "careful"
operator: "softmax"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "softmax.cpp"
  sha256: "264802759855507ded087d380b54308e9e42a0b53c14c0ec33dc2f048369b5e5"
  path: "/srv/cup/own/submissions/careful/softmax.cpp"
  digest: "91793e59123284651c137798ea3e0057caa1881171d2e23dd01880c052e8e2de"
  likeness: "381ba032a1510ea2"
implementation: "CUSTOM_IMPL"
rules: "99dd1aa9cfdc4863"
seed: "00000000000000000000000000000001"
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
      - {rows: 1024, columns: 128, dataset: "uniform", time_us: 1810.73, reference_us: 4585.64, floor_us: 28.0998, throughput: 0.0723862, samples: 9, noise: 0.01611, tolerance_used: 0.0393073, second_clock_us: 1873.02}
      - {rows: 1024, columns: 1000, dataset: "uniform", time_us: 14314.3, reference_us: 33183.0, floor_us: 185.869, throughput: 0.0715367, samples: 7, noise: 0.01771, tolerance_used: 0.0393204, second_clock_us: 14452.6}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:30.825Z"
  judge: "opjudge 0.1.0"
  host: "judge1"
  device_id: "cores-0-1"
  driver: "Linux 7.3.0-fc-v793"
  noise: "governor: none is visible; other work: the load average is 1.2"
  compiler: "gcc version 12.2.0 (Debian 12.2.0-14+deb12u1)"
  flags: "-std=c++20 -O3 -march=native -fopenmp -fPIC -shared -fvisibility=hidden -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -Wl,-z,defs -Wl,--as-needed -isystem /usr/local/cuda/include/cccl"
  commit: "82aef5e18b2507d58d77a2f00eff9b8f367ddbf5"
  contest: "Softmax cup"
  contest_file: "/srv/cup/own/contest.yaml"
  contest_sha256: "ba385bb70baab2519685b42b48121f89e05dc3c2b3b12d149ebe502042d47a59"
  suite: ""
  mode: "all"
  call_time: "10s"
  memory: "17179869184"
seconds: 0.615061
fingerprint: "e6f6659e351ac5a4"
