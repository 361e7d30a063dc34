format: 1
team: "overflows"
operator: "softmax"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "softmax.cpp"
  sha256: "b6da612226c53517e6d88dfd6aa4632d820f02817d7022129a765910029dac73"
  path: "/srv/cup/own/submissions/overflows/softmax.cpp"
  digest: "24ba60079c76109e192675b9ab884a048331cb1b590e55c89b495e41ad68f715"
  likeness: "854195b88312458e"
implementation: "CUSTOM_IMPL"
rules: "99dd1aa9cfdc4863"
seed: "00000000000000000000000000000001"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 20480, device_bytes: 0}
verdict: "wrong_answer"
reason: "At rows=1 columns=1031 dataset=uniform (seed 00000000000000000000000000000001), out[1] is 0 but should be 1.03678831e-27 +- 1e-31 (461 of 1031 elements differ)."
warnings: []
variants:
  - variant: "f32"
    verdict: "wrong_answer"
    reason: "At rows=1 columns=1031 dataset=uniform (seed 00000000000000000000000000000001), out[1] is 0 but should be 1.03678831e-27 +- 1e-31 (461 of 1031 elements differ)."
    cases: []
    failed_case: "rows=1 columns=1031 dataset=uniform"
marks: []
provenance:
  judged_at: "2026-12-26T07:28:30.921Z"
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
seconds: 0.0949695
fingerprint: "421a9c8a552b0baf"
