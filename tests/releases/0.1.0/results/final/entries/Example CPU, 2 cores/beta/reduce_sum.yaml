format: 1
team: "beta"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "43e162a7f25a7a17a0a33f892b92230fd11e7ffd91ef8556814d134ca6526e80"
  path: "/srv/cup/results/sources/13ed8f5482f1b11af270cea3/reduce_sum.cpp"
  digest: "13ed8f5482f1b11af270cea378ba920c598a607d91ea6234ab532408a9be2740"
  likeness: "a37881bdc5445f3c"
implementation: "CUSTOM_IMPL"
rules: "ef3062671a907efa"
seed: "bd8708150da72faaa842cb816fb01202"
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
      - {n: 5001, dataset: "uniform", time_us: 4219.66, reference_us: 122.584, floor_us: 9.84936, throughput: 0.00118517, samples: 7, noise: 0.0111, tolerance_used: 4.57763e-06, second_clock_us: 4238.31}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:22.827Z"
  judge: "opjudge 0.1.0"
  host: "judge1"
  device_id: "cores-0-1"
  driver: "Linux 7.3.0-fc-v793"
  noise: ""
  compiler: "gcc version 12.2.0 (Debian 12.2.0-14+deb12u1)"
  flags: "-std=c++20 -O3 -march=native -fopenmp -fPIC -shared -fvisibility=hidden -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -Wl,-z,defs -Wl,--as-needed -isystem /usr/local/cuda/include/cccl"
  commit: "82aef5e18b2507d58d77a2f00eff9b8f367ddbf5"
  contest: "Spring cup"
  contest_file: "/srv/cup/final.yaml"
  contest_sha256: "da5ff1b44a37c049130a6854e6959457aec85ea565d80d34c244e25f349a9c8c"
  suite: ""
  mode: "all"
  call_time: "10s"
  memory: "17179869184"
seconds: 0.325494
fingerprint: "44987a9d4e783fe2"
