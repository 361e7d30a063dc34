// `opjudge batch`, and the Python package around it.
#include "tests/support/requests.hpp"

namespace opjudge::testing {
namespace {

class Requests : public WithRequests {
 protected:
  static std::string request(const std::string& id, const std::string& source, Document more = Document::object()) {
    more.update({{"id", id}, {"source", source}});
    if (!more.contains("name")) more["name"] = "reduce_sum.cpp";
    return more.dump() + "\n";
  }
};

TEST_F(Requests, AreJudgedOnceAndRememberedByContentAndRules) {
  const std::string lines = request("right", honest_sum()) + request("wrong", wrong_sum) +
                            request("broken", "\nint x = y;\n") +
                            request("twin", honest_sum(), {{"name", "try.cpp"}, {"operator", "reduce_sum"}});
  const Replies first = batch(lines);
  ASSERT_EQ(first.size(), 4U) << last_.err;
  EXPECT_EQ(to(first, "right").at("verdict"), "accepted");
  EXPECT_GT(to(first, "right").at("speedup"), 0);
  EXPECT_EQ(to(first, "right").at("cached"), false);
  EXPECT_EQ(to(first, "twin").at("cached"), true);
  EXPECT_EQ(to(first, "twin").at("entry").at("seed"), to(first, "right").at("entry").at("seed"));
  EXPECT_EQ(to(first, "twin").at("entry").at("source").at("file"), "try.cpp");
  EXPECT_EQ(to(first, "wrong").at("verdict"), "wrong_answer");
  EXPECT_EQ(to(first, "wrong").at("speedup"), nullptr);
  EXPECT_THAT(to(first, "broken").at("reason").get<std::string>(), HasSubstr("reduce_sum.cpp:2"));

  const Replies second =
      batch(lines + request("checked", honest_sum(), {{"mode", "correctness"}}) +
            request("renamed", "\nint x = y;\n", {{"name", "b.cpp"}, {"operator", "reduce_sum"}}));
  for (const auto& [id, reply] : first) {
    if (contains(reply.dump(), "\"doubts\"")) continue;  // a time on a busy machine is not remembered
    EXPECT_EQ(to(second, id).at("cached"), true) << id;
    for (const char* key : {"verdict", "reason", "speedup", "log"})
      EXPECT_EQ(to(second, id).at(key), reply.at(key));
  }
  EXPECT_EQ(to(second, "checked").at("cached"), false);
  EXPECT_EQ(to(second, "checked").at("speedup"), nullptr);
  EXPECT_THAT(to(second, "renamed").at("reason").get<std::string>(), ::testing::StartsWith("b.cpp:2"));

  EXPECT_EQ(to(batch(request("again", wrong_sum), {"--force"}), "again").at("cached"), false);
  rules("", "cases: {n: 998}");
  EXPECT_EQ(to(batch(request("again", wrong_sum)), "again").at("cached"), false);
}

TEST_F(Requests, CannotStopTheStream) {
  const std::map<std::string, std::string> causes{
      {R"({"id": 1, "file": "absent/reduce_sum.cpp"})", "No such file"},
      {R"({"id": 2, "source": "", "name": "../reduce_sum.cpp"})", "with no folder"},
      {R"({"id": 3, "source": "", "name": "try.cpp"})", "named for no operator"},
      {R"({"id": 4, "source": "", "name": "reduce_sum.txt"})", "a submission ends in"},
      {R"({"id": 5, "sauce": ""})", "did you mean 'source'"},
      {R"({"id": 6, "source": 7, "name": "reduce_sum.cpp"})", "'source' must be a string"},
      {R"({"id": 7, "source": "", "name": "reduce_sum.cpp", "variant": "f3"})", "unknown variant"},
      {R"({"id": 8, "source": "", "name": "gemm.cpp"})", "does not include gemm"},
      {R"({"id": 9})", "exactly one of 'file'"}};
  std::string lines = "\xef\xbb\xbf" + request("crash", honest_sum("*(volatile int*)8 = 1;")) +
                      "\r\n[]\n{\"id\": \xff\n" + std::string(100'000, '[') + "\n";
  for (const auto& [line, cause] : causes) lines += line + "\r\n";
  write("team/reduce_sum.cpp", honest_sum());
  const std::string answer = Document("```cpp\n" + honest_sum() + "```").dump().substr(1);
  lines +=
      R"({"id": "cut", "operator": "reduce_sum", "completion": "\ud83d\ude00 \\ud83d \ud83d\n)" + answer + "}\n";
  const Replies replies = batch(lines + R"({"id": "last", "file": "team/reduce_sum.cpp"})");
  EXPECT_EQ(last_.status, 0) << last_.err;
  EXPECT_EQ(replies.count("null"), 3U);
  for (const auto& [line, cause] : causes)
    EXPECT_THAT(to(replies, Document::parse(line)["id"].dump()).value("error", ""), HasSubstr(cause));
  EXPECT_EQ(to(replies, "crash").at("verdict"), "runtime_error");
  EXPECT_EQ(to(replies, "cut").at("verdict"), "accepted");
  EXPECT_EQ(to(replies, "last").at("verdict"), "accepted");
  EXPECT_EQ(to(replies, "last").at("entry").at("team"), "team");
}

TEST_F(Requests, ForABrokenOperatorGetAnErrorAndTheOthersGoOn) {
  ASSERT_EQ(opjudge({"new-operator", "square", "own"}).status, 0);
  write("own/square/default.cpp", "#error broken\n");
  write("own/square/plugin.cpp", "#error broken\n");
  write("contest.yaml", "operator_dirs: own\noperators: {square: {}, reduce_sum: {cases: {n: 9}}}\n");
  const Replies replies = batch(request("own", "#error\n", {{"name", "square.cpp"}}) + request("next", "#error\n"));
  EXPECT_THAT(to(replies, "own").value("error", ""), HasSubstr("the operator square does not compile"));
  EXPECT_EQ(to(replies, "next").at("verdict"), "compile_error");
}

TEST_F(Requests, RunTellsTheSameSpeedup) {
  const Document entry =
      Document::parse(opjudge({"run", write("a/reduce_sum.cpp", slow_sum(2)), "--format", "json"}).out);
  const Document& only = entry.at("variants").at(0).at("cases").at(0);
  EXPECT_EQ(only.at("provable_us"), 1000);
  const double reference_us = std::max(only.at("reference_us").get<double>(), 1000.0);
  EXPECT_NEAR(entry.at("speedup").get<double>() * only.at("time_us").get<double>() / reference_us, 1, 1e-4);
}

TEST_F(Requests, ThePackageInstallsWithPipAndAnswersInOrder) {
  const fs::path python = find_program("python3");
  if (python.empty() || execute({python, "-m", "pip", "--version"}).status != 0)
    GTEST_SKIP() << "pip is not installed";
  const Result installed =
      execute({python, "-B", "-m", "pip", "install", "--no-index", "--target", "site", source_folder()});
  ASSERT_EQ(installed.status, 0) << installed.err;
  EXPECT_TRUE(fs::exists(folder() / "site/opjudge/py.typed"));
  write("right.cpp", honest_sum());
  write("use.py", R"(
import opjudge, pathlib
with opjudge.Judge(operator="reduce_sum", time_limit="5s", force=True) as judge:
    right = judge.run(file=pathlib.Path("right.cpp"))
    print(right.verdict, right.speedup > 0, right.entry["provenance"]["call_time"])
    requests = [{"id": "a", "file": "right.cpp"}, {"id": "b"}, {"file": {}}] + 200 * [{"source": "#error", "name": "x.cpp"}]
    results = list(judge.map(requests))
    print(*((result.id, result.verdict) for result in results[:4]), len(results))
    try:
        judge.run(source="", name="x.txt")
    except opjudge.JudgeError as error:
        print(error)
try:
    opjudge.Judge(suite="smok").run(file="right.cpp")
except opjudge.JudgeError as error:
    print(error)
)");
  const Result used =
      execute({python, "use.py"}, {"PYTHONPATH=site", "OPJUDGE=" + (build_folder() / "bin/opjudge").string()});
  EXPECT_THAT(split(std::string(trim(used.out)), '\n'),
              ElementsAre("accepted True 5s",
                          "('a', 'accepted') ('b', 'error') (None, 'error') (None, 'compile_error') 203",
                          HasSubstr("a submission ends in"), HasSubstr("unknown suite 'smok'")))
      << used.err;
}

}  // namespace
}  // namespace opjudge::testing
