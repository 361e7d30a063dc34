// Profiles and the sanitizers' findings in the replies of a batch.
#include "tests/support/problems.hpp"

namespace opjudge::testing {
namespace {

using SecondLooks = WithRequests;

TEST_F(SecondLooks, OnTheCpuAreConfinedAndBounded) {
  rules("backends: cpu");
  const std::string secret = write("secret.txt", "words");
  const auto request = [](const char* id, const std::string& source, Document more) {
    more.update({{"id", id}, {"name", "reduce_sum.cpp"}, {"source", source}});
    return more.dump() + "\n";
  };
  const std::string reads_secret = "#include <cstdio>\nauto gone = std::remove(\"" + secret + "\");\n";
  const Replies replies =
      batch(request("profiled", reads_secret + honest_sum(), {{"mode", "profile"}, {"sanitize", true}}) +
                request("plain", reads_secret + honest_sum(), Document::object()) +
                request("stray", honest_sum("if (in[n] == 0.123F) init = 0;"), {{"sanitize", true}}),
            {"--no-reference"});
  const Document& profiled = to(replies, "profiled");
  EXPECT_GT(profiled.at("profile").at("kernels").at(0).at("time_us"), 0) << profiled;
  if (!contains(profiled.at("profile").value("no_counters", ""), "perf_event is refused"))
    EXPECT_GT(profiled.at("profile").at("kernels").at(0).at("counters").value("nanoseconds on a core", 0.0), 0)
        << profiled;
  EXPECT_THAT(profiled.at("assembly").get<std::string>(), ContainsRegex(">:\n +[0-9a-f]+: "));
  EXPECT_EQ(profiled.at("sanitizer").dump(), R"({"findings":[],"report":""})");
  EXPECT_LT(profiled.dump().size(), 64U << 10U);
  EXPECT_FALSE(to(replies, "plain").contains("profile"));
  EXPECT_THAT(to(replies, "stray").at("sanitizer").dump(),
              ContainsRegex("reduce_sum.cpp:[0-9]+: heap-buffer-overflow"));
  EXPECT_EQ(read_file(secret), "words");
}

TEST_F(SecondLooks, DoNotSanitizeAnEntryThatHangs) {
  rules("backends: cpu\nlimits: {call_time: 0.2s}");
  const Document request{{"id", "a"},
                         {"name", "reduce_sum.cpp"},
                         {"source", honest_sum("for (volatile bool is_stuck = true; is_stuck;) {}")},
                         {"sanitize", true}};
  const Document reply = to(batch(request.dump() + "\n", {"--no-reference"}), "a");
  EXPECT_EQ(reply.at("verdict"), "time_limit");
  EXPECT_EQ(reply.at("sanitizer").at("unfinished"), "it is not sanitized, since it passed the time limit");
}

// The entry is wrong, since a right one's result is not remembered if the host was busy.
TEST_F(SecondLooks, LeaveARememberedResultAsItIs) {
  rules("backends: cpu");
  const auto reply_to = [&](Document request) {
    request.update({{"id", "a"}, {"name", "reduce_sum.cpp"}, {"source", wrong_sum}});
    return to(batch(request.dump() + "\n", {"--no-reference"}), "a");
  };
  const Document first = reply_to(Document::object());
  const Document profiled = reply_to({{"mode", "profile"}});
  EXPECT_NE(profiled.at("entry").at("seed"), first.at("entry").at("seed"));
  const Document again = reply_to(Document::object());
  EXPECT_EQ(again.at("cached"), true);
  EXPECT_EQ(again.at("entry").at("seed"), first.at("entry").at("seed"));
}

using SecondLooksOnAGpu = ProblemsOnAGpu;

TEST_F(SecondLooksOnAGpu, ShowATritonKernelsResourcesCountersAssemblyAndStrayRead) {
  write("double.py", problem_returning("x * 2", "100000"));
  const auto entry = [&](const std::string& mask) {
    return "import os, torch, triton, triton.language as tl\nassert not os.access('" +
           (folder() / "double.py").string() +
           "', os.R_OK) or not os.environ.get('OPJUDGE_UNDER_TOOL')\n@triton.jit\ndef twice(x, y, n):\n"
           "    at = tl.program_id(0) * 1024 + tl.arange(0, 1024)\n    tl.store(y + at, 2 * tl.load(x + at" +
           mask +
           "), at < n)\nclass ModelNew(torch.nn.Module):\n    def forward(self, x):\n"
           "        y = torch.empty_like(x); twice[(98,)](x, y, len(x)); return y\n";
  };
  expect("double.py", entry(", at < n"), "accepted",
         {{"mode", "profile"}, {"sanitize", true}, {"baseline", "compile"}});
  expect("double.py", entry(", at < n + 16"), "accepted", {{"sanitize", true}});
  const Replies replies = judge_all({"--backend", "cuda"});
  const Document& right = to(replies, "0");
  ASSERT_EQ(right.at("profile").at("kernels").size(), 1U) << right.at("profile");
  const Document& kernel = right.at("profile").at("kernels").at(0);
  EXPECT_EQ(kernel.at("name"), "twice");
  EXPECT_GT(kernel.at("registers"), 0);
  EXPECT_GT(right.at("speedup"), 0) << right.at("entry").at("warnings");
  if (!contains(right.at("profile").value("no_counters", ""), "ERR_NVGPUCTRPERM"))
    EXPECT_EQ(kernel.at("counters").value("blocks", 0), 98) << right.at("profile");
  EXPECT_THAT(right.at("assembly").get<std::string>(), HasSubstr("STG.E"));
  EXPECT_EQ(right.at("sanitizer").dump(), R"({"findings":[],"report":""})");
  EXPECT_THAT(to(replies, "1").at("sanitizer").dump(), HasSubstr("entry.py:6: Invalid __global__ read"));
}

}  // namespace
}  // namespace opjudge::testing
