format: 1
team: "beta"
operator: "reduce_sum"
backend: "cpu"
device: "Example CPU, 2 cores"
unit: "G elements/s"
source:
  file: "reduce_sum.cpp"
  sha256: "02d4fddbce2e88649fc5d865cddc7006bd9b46d2cd1b1bd51cfa56a355afe74e"
  path: "/srv/cup/submissions/beta/reduce_sum.cpp"
  digest: "fba3f65d1daa663d80c051b3e7eaec5a0c48cf178da0ec9e10300a365e1c0ae8"
  likeness: "ac90bb7d2e010456"
implementation: "CUSTOM_IMPL"
rules: "7493f53d1f82d79d"
seed: "eb66cd80200433e5beb96cf13c1013c9"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 20480, device_bytes: 0}
verdict: "wrong_answer"
reason: "At n=1023 dataset=uniform (seed eb66cd80200433e5beb96cf13c1013c9), out[0] is 7977.55908 but should be 24938.1287 +- 1.2e+02 (1 of 1 elements differs); the worst error is 136 times its tolerance."
warnings: []
variants:
  - variant: "f32"
    verdict: "wrong_answer"
    reason: "At n=1023 dataset=uniform (seed eb66cd80200433e5beb96cf13c1013c9), out[0] is 7977.55908 but should be 24938.1287 +- 1.2e+02 (1 of 1 elements differs); the worst error is 136 times its tolerance."
    cases: []
    failed_case: "n=1023 dataset=uniform"
marks: []
provenance:
  judged_at: "2026-12-26T07:28:20.526Z"
  judge: "opjudge 0.1.0"
  host: "judge1"
  device_id: "cores-0-1"
  driver: "Linux 7.3.0-fc-v793"
  noise: "governor: none is visible; other work: the load average is 1.1"
  compiler: "gcc version 12.2.0 (Debian 12.2.0-14+deb12u1)"
  flags: "-std=c++20 -O3 -march=native -fopenmp -fPIC -shared -fvisibility=hidden -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -Wl,-z,defs -Wl,--as-needed -isystem /usr/local/cuda/include/cccl"
  commit: "82aef5e18b2507d58d77a2f00eff9b8f367ddbf5"
  contest: "Spring cup"
  contest_file: "/srv/cup/contest.yaml"
  contest_sha256: "a594995c8679f70b663db77d92687b4bf8b574cf0aedcc2786ec44e6749b8569"
  suite: ""
  mode: "all"
  call_time: "10s"
  memory: "17179869184"
seconds: 0.150822
fingerprint: "5feab5699f4cb59a"
