format: 1
team: "older"
operator: "reduce_sum"
backend: "cpu"
device: "Some CPU"
unit: "G elements/s"
source: {file: "reduce_sum.cpp", sha256: "8944c3264d47c5c9cb3f3ce2815f8376d1f0553e68069947d72e5b9a1696326d"}
implementation: "CUSTOM_IMPL"
rules: "c89d2fe2839fc2fa"
seed: "e7825a0a6fffb17863de3dc21a99f929"
timing: "host clock"
confinement: ["limits", "network namespace", "ipc namespace", "landlock", "seccomp"]
peak_memory: {host_bytes: 8192, device_bytes: 0}
verdict: "wrong_answer"
reason: "At n=1 dataset=uniform (seed e7825a0a6fffb17863de3dc21a99f929), out[0] is 4.28117418 but should be -938.323257 +- 4.7 (1 of 1 elements differs); the worst error is 200 times its tolerance."
warnings: []
variants:
  - variant: "f32"
    verdict: "wrong_answer"
    reason: "At n=1 dataset=uniform (seed e7825a0a6fffb17863de3dc21a99f929), out[0] is 4.28117418 but should be -938.323257 +- 4.7 (1 of 1 elements differs); the worst error is 200 times its tolerance."
    cases: []
