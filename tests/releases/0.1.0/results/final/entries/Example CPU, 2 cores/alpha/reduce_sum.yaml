format: 1
team: "alpha"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "89bff6c5dac2a1f7a84160c4935b3866dbcde41130447744c93e14b6daaec079"
  path: "/srv/cup/results/sources/5df1d8fed40487e934bf4227/reduce_sum.cpp"
  digest: "5df1d8fed40487e934bf422747c7144cee78b53f76babaf5cee3a172c4973046"
  likeness: "1787ba7c965a7cd5"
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
      - {n: 5001, dataset: "uniform", time_us: 894.938, reference_us: 122.584, floor_us: 9.84936, throughput: 0.0055881, samples: 7, noise: 0.01266, tolerance_used: 4.57763e-06, second_clock_us: 869.218}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:22.502Z"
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
seconds: 0.355532
fingerprint: "e2628ab5855ca1e1"
