format: 1
team: "reference"
operator: "softmax"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "default.cpp"
  sha256: "5f75e5d2b706ca9b8b9350fc381c7df0e3ee2acf423ed6debb83a7ea16d4f35e"
  path: "/srv/cup/own/operators/softmax/default.cpp"
  digest: "d6ecc7c04d6bb2a4cff381014dd96ca7c55c2385d098ac365503c1119ad81625"
  likeness: "fec4c88043373609"
implementation: "DEFAULT_REF_IMPL"
rules: "99dd1aa9cfdc4863"
seed: "00000000000000000000000000000001"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 24576, device_bytes: 0}
verdict: "accepted"
reason: ""
warnings: []
variants:
  - variant: "f32"
    verdict: "accepted"
    reason: ""
    cases:
      - {rows: 1024, columns: 128, dataset: "uniform", time_us: 4585.64, reference_us: 4585.64, floor_us: 28.0998, throughput: 0.0285832, samples: 41, noise: 0.03054, tolerance_used: 0.0418417, second_clock_us: 4743.84}
      - {rows: 1024, columns: 1000, dataset: "uniform", time_us: 33183.0, reference_us: 33183.0, floor_us: 185.869, throughput: 0.0308592, samples: 7, noise: 0.00934, tolerance_used: 0.0448647, second_clock_us: 33328.9}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:30.003Z"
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
seconds: 1.94963
fingerprint: "378cdc569de35c10"
