"""How quick and how right the contestant's commands are."""

import statistics
import subprocess
from pathlib import Path

from driver import ROOT, opjudge, scratch_folder, show

EXAMPLE = ROOT / "docs/examples/tuning/sincos.cu"
# Its time is 103% with -D MORE=3: it does 3% of its work twice.
PLANTED = """#ifndef MORE
#define MORE 0
#endif
__global__ void add4(const float4* a, const float4* b, float4* out, unsigned n) {
  const unsigned i = (blockIdx.x * 256 + threadIdx.x) % n;
  const float4 x = a[i], y = b[i];
  out[i] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
}
template <class T> struct ElementwiseAlgorithm {
  void add(const T* a, const T* b, T* out, int n) {
    add4<<<n / 1024 * (100LL + MORE) / 100, 256>>>((const float4*)a, (const float4*)b, (float4*)out, n / 4);
  }
};
"""


def against_itself(file: Path, runs: int, *more: str) -> None:
    results = [case["result"] for _ in range(runs) for case in opjudge("compare", file, file, *more).output["cases"]]
    share = results.count("same") / len(results)
    show(f"{file.name} against itself, {len(results)} cases", f"{share:.0%} the same", ">= 95%", share >= 0.95)


def bench() -> None:
    """On a GPU: probe against plain loops, a cached run, a 16-point tune, and compare."""
    program = scratch_folder() / "plain"
    subprocess.run(["nvcc", "-O2", "-o", program, ROOT / "benchmarks/plain_copies.cu"], check=True)
    probe = opjudge("probe")
    show("probe", f"{probe.seconds:.1f} s", "<= 5 s", probe.seconds <= 5)
    for line in subprocess.run([program], check=True, capture_output=True, text=True).stdout.splitlines():
        name, plain = line.split()
        rate = probe.output[name + "_gb_per_s"]
        show(f"  {name}", f"{rate:.1f} GB/s, plain {float(plain):.1f}", "within 3%", abs(rate / float(plain) - 1) <= 0.03)
    share = probe.output["f32_fma_gflop_per_s"] / (probe.output["multiprocessors"] * 128 * 2 * probe.output["clock_mhz"] / 1000)
    show("  f32 FMA, of 128 lanes x 2 x clock", f"{share:.1%}", ">= 95%", share >= 0.95)

    tune = opjudge("tune", EXAMPLE, "-D", "THREADS=128,256,512,1024", "-D", "PER_THREAD=1,2,4,16", cache=scratch_folder())
    accepted = sum(point["verdict"] == "accepted" for point in tune.output["points"])
    show(f"tune, {accepted} points accepted, cold", f"{tune.seconds:.1f} s", "<= 20 s", accepted == 16 and tune.seconds <= 20)

    house = ROOT / "submissions/house/topk_pair.cu"
    seconds = statistics.median([opjudge("run", house, "--suite", "smoke").seconds for _ in range(4)][1:])
    show("a cached run --suite smoke of the house top-k", f"{seconds:.2f} s", "<= 1.5 s", seconds <= 1.5)
    against_itself(house, 1, "--suite", "contest")

    file = scratch_folder() / "elementwise.cu"
    file.write_text(PLANTED)
    for case in opjudge("compare", file, file, "-D", "MORE=3", "--case", "n=2^27", "--case", "n=2^28").output["cases"]:
        show(f"a planted 3% at n = {case['case']['n']}", f"{case['result']}, {case['low']:.4f} to {case['high']:.4f}", "slower", case["result"] == "slower")


def compare_cpu() -> None:
    """A file against itself on the CPU."""
    against_itself(ROOT / "submissions/house/topk_pair.cpp", 10)
