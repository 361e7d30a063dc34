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
rules: "ef3062671a907efa"
seed: "3266d8a18ab9b73047a5343427dfc0bb"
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
      - {n: 5001, dataset: "uniform", time_us: 122.584, reference_us: 122.584, floor_us: 9.84936, throughput: 0.0407965, samples: 41, noise: 0.05677, tolerance_used: 0.000548668, second_clock_us: 94.913}
marks: []
provenance:
  judged_at: "2026-12-26T07:28:22.145Z"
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
seconds: 1.36446
fingerprint: "187ba5ae174ed79f"
