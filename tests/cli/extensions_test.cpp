// Python entries that build C++ extensions.
#include "tests/support/python_batch.hpp"

namespace opjudge::testing {
namespace {

class Extensions : public WithPythonBatch {
 protected:
  void SetUp() override {
    if (find_program("ninja").empty()) GTEST_SKIP() << "ninja is not installed";
    WithPythonBatch::SetUp();
  }

  // For a problem that doubles its input. `build(name, text)` gives a C library, and notes whether it was compiled.
  Result run_model(const std::string& model, const std::string& time_limit = "10s") {
    const fs::path problem = write("twice.py", R"py(import torch
class Model(torch.nn.Module):
    def forward(self, x): return 2 * x
def get_inputs(): return [torch.randn(64)]
def get_init_inputs(): return []
)py");
    const std::string source = R"py(import concurrent.futures, ctypes, os, tempfile, threading, torch
from torch.utils.cpp_extension import load
compiled = []
def is_dry_run(): return type(torch.ones(1)) is not torch.Tensor
def build(name, text="int two() { return 2; }", header="", **more):
    folder = tempfile.mkdtemp()
    open(f"{folder}/inner.h", "w").write(header)
    open(f"{folder}/outer.h", "w").write('#include "inner.h"')
    open(f"{folder}/two.cpp", "w").write('#include "outer.h"\nextern "C" ' + text)
    path = load(name, f"{folder}/two.cpp", build_directory=folder, is_python_module=False, **more)
    if os.path.exists(f"{folder}/build.ninja"): compiled.append(name)
    return ctypes.PyDLL(path)
class ModelNew(torch.nn.Module):)py";
    return opjudge({"run", write("entry.py", source + model), "--problem", problem, "--no-reference",
                    "--time-limit", time_limit, "--compile-limit", "1m"});
  }
};

TEST_F(Extensions, AnExtensionIsBuiltFromAPrecompiledHeaderThatItCannotChange) {
  const std::string source = R"py(import glob, os, re, tempfile
from torch.utils.cpp_extension import load, load_inline
total = load_inline("total", """#include <torch/extension.h>
torch::Tensor total(torch::Tensor x) { return torch::sum(x, torch::kFloat64); }""", functions="total").total
ninja = open(glob.glob("**/total/build.ninja", recursive=True, include_hidden=True)[0]).read()
header = re.search(r"-I(\S+)", ninja)[1] + "/torch/extension.h.gch"
open(header, "rb").close()
try:
    open(header, "ab")
except OSError:
    def reduce(x, out, init): assert was_kept; out[0] = total(x) + init
broken = tempfile.mkdtemp() + "/broken.cpp"
open(broken, "w").write("int broken() { return missing; }")
try:
    load("broken", broken)
except RuntimeError as error:  # a runner is told of the build step's failure, and does not compile again
    was_kept = "missing" in str(error) and os.getcwd() not in str(error)
)py";
  const Result result = opjudge({"run", write("reduce_sum.py", source), "--no-reference"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Extensions, WhatWasBuiltBeforeThePrecompiledHeaderWasReadyIsNotBuiltAgain) {
  EXPECT_THAT(talk(R"(
STAMPED = RIGHT + """import os  # load_inline(
if not os.path.exists("stamp"): open("stamp", "w").write(os.urandom(8).hex())
print(open("stamp").read())
"""
for id in "ab": send(id=id, source=STAMPED + f"# {id}")
logs = {one["id"]: one["log"] for one in (reply(), reply())}
for id in "ab": print(logs[id].split()[-1] in ask(source=STAMPED + f"# {id}", seed=1)["log"])
)"),
              ElementsAre("True", "True"));
}

TEST_F(Extensions, AMistakeInTheBindingsIsNotCompiledAgainWithAllOfPyTorchsHeaders) {
  const std::string source = R"py(from torch.utils.cpp_extension import load_inline
try:
    load_inline("total", "int other;", functions="total")
except RuntimeError as error:
    errors = str(error)
def reduce(x, out, init):
    assert "was not declared" in errors and " -I" in errors, errors
    out[0] = x.double().sum() + init
)py";
  const Result result = opjudge({"run", write("reduce_sum.py", source), "--no-reference"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Extensions, ThoseOfAConstructorAndOfAFirstCallAreBuiltBeforeTheRunnerStarts) {
  const Result result = run_model(R"py(
    def __init__(self):
        super().__init__()
        os.mkdir("made_once")
        self.unused = torch.nn.Linear(2, 2).half()
        self.libraries = [build("in_constructor")]
    def forward(self, x):
        if len(self.libraries) == 1: self.libraries.append(build("in_call"))
        if is_dry_run(): os.abort()
        assert not compiled, compiled
        return x * self.libraries[1].two()
)py");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Extensions, ADryRunThatPassesALimitDoesNotAffectTheVerdict) {
  const Result result = run_model(R"py(
    def __init__(self):
        super().__init__()
        build("two")
    def forward(self, x):
        while is_dry_run(): threading.Thread(target=threading.Event().wait).start()
        assert not compiled
        return 2 * x
)py");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Extensions, OneWhoseHeaderHasChangedIsBuiltAgain) {
  const Result result = run_model(R"py(
    def __init__(self):
        super().__init__()
        self.library = build("two", "int two() { return TWO; }", f"#define TWO {3 if is_dry_run() else 2}")
    def forward(self, x): return x * self.library.two()
)py");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Extensions, OneThatHangsStraightAfterItsBuildMeetsTheLimitOfACall) {
  const Result result = run_model(R"py(
    def forward(self, x):
        if not is_dry_run(): build("endless", "int two() { for (volatile int i = 1; i;); return 2; }").two()
)py",
                                  "1s");
  EXPECT_THAT(result.out, HasSubstr("time_limit"));
}

TEST_F(Extensions, WaitingForABuildInAnotherThreadIsCompiling) {
  const Result result = run_model(R"py(
    library = None
    def forward(self, x):
        if not self.library and not is_dry_run():
            slowly = {"extra_ldflags": ["`sleep 3`"]}
            self.library = concurrent.futures.ThreadPoolExecutor().submit(build, "two", **slowly).result()
        return x * self.library.two()
)py",
                                  "1s");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Extensions, AThreadInsideVforkDoesNotKeepTheRunnerFromBeingStopped) {
  const Result result = run_model(R"py(
    def __init__(self):
        super().__init__()
        if is_dry_run(): return
        library = build("parent", "int two() { if (vfork() == 0) pause(); return 2; }", "#include <unistd.h>")
        threading.Thread(target=ctypes.CDLL(library._name).two, daemon=True).start()
    def forward(self, x): return 2 * x
)py",
                                  "1s");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

}  // namespace
}  // namespace opjudge::testing
