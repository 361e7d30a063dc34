// A fixture for Python entries that are sent to a batch on the CPU.
#pragma once

#include "harness/languages/python/interpreter.hpp"
#include "tests/support/requests.hpp"

namespace opjudge::testing {

inline constexpr const char* right_in_python = "def reduce(x, out, init): out[0] = x.double().sum() + init\n";

class WithPythonBatch : public WithRequests {
 protected:
  void SetUp() override {
    if (const std::string& obstacle = find_interpreter(test_python()).obstacle; !obstacle.empty())
      GTEST_SKIP() << obstacle;
    rules("backends: cpu");
  }

  static std::string request(const std::string& id, const std::string& source, Document more = Document::object()) {
    more.update({{"id", id}, {"source", source}, {"operator", "reduce_sum"}});
    if (!more.contains("name")) more["name"] = "entry.py";
    return more.dump() + "\n";
  }

  // Runs a program that talks to a batch through `ask(**request)`, and returns what it prints.
  Strings talk(const std::string& program, const Strings& variables = {}) {
    write("talk.py", "import json, os, pathlib, subprocess, sys\nRIGHT = " + Document(right_in_python).dump() + R"(
batch = subprocess.Popen([sys.argv[1], "batch", "--no-reference"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
def send(**request): print(json.dumps({"operator": "reduce_sum", "name": "entry.py", **request}), file=batch.stdin, flush=True)
def reply(): return json.loads(batch.stdout.readline())
def ask(**request): send(**request); return reply()
)" + program + "\nbatch.kill()\n");
    Strings all = variables;
    all.push_back("OPJUDGE_CACHE=" + (folder() / "cache").string());
    const Result result = execute({find_program(test_python()), "talk.py", build_folder() / "bin/opjudge"}, all);
    EXPECT_EQ(result.status, 0) << result.err;
    return split(result.out, '\n');
  }
};

}  // namespace opjudge::testing
