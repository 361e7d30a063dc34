format: 1
team: "gpu"
operator: "reduce_sum"
backend: "cuda"
device: "no cuda device"
unit: "G elements/s"
source: {file: "reduce_sum.cu", sha256: ""}
implementation: "CUSTOM_IMPL"
rules: ""
seed: ""
timing: ""
confinement: []
peak_memory: {host_bytes: 0, device_bytes: 0}
verdict: "skipped"
reason: "On this machine the cuda back end is not usable: no NVIDIA driver is installed."
warnings: []
variants:
  - variant: "f32"
    verdict: "skipped"
    reason: "On this machine the cuda back end is not usable: no NVIDIA driver is installed."
    cases: []
