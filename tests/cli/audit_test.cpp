// opjudge audit, on the built-in operators and on one whose check has a different hole in each variant.
#include <set>

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class Audit : public InFolder, public ::testing::WithParamInterface<std::string> {};

TEST_P(Audit, FindsNothingInABuiltInOperator) {
  const Strings names = split(GetParam(), ' ');
  const Result result = opjudge({"audit", names[0], "--variant", names[1], "--backend", "cpu", "--seed", "1"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  for (const char* spoiled :
       {"zeros", "the last call's answer", "one changed element", "a dropped tail", "NaN", "an unwritten output"})
    EXPECT_THAT(result.out, ContainsRegex(std::string(spoiled) + " +[1-9][0-9]* +0"));
}

INSTANTIATE_TEST_SUITE_P(Of, Audit,
                         ::testing::Values("topk_pair f32_u32", "reduce_sum f32", "elementwise add_inplace",
                                           "gemm c64"),
                         [](const auto& names) { return replace_all(names.param, " ", "_"); });

constexpr const char* leaky_plugin = R"(#include <opjudge/datasets.hpp>
using namespace opjudge;
struct Copy : Task {
  std::string hole;
  Plan plan(const Case& c) const override {
    return {.buffers = {input<float>("in", c.size("n")), output<float>("out", c.size("n"))}, .work = c.size("n")};
  }
  void fill(Trial& t) const override { fill_uniform(t.out<float>(0), t.size("n"), 1, hole == "fixed" ? Random{} : t.random); }
  Finding check(const Trial& t) const override {
    for (std::size_t i = 0; i < t.size("n") - (hole == "tail" ? 3 : 0); ++i) {
      const float error = std::abs(t.in<float>(0)[i] - t.in<float>(1)[i]);
      if (hole == "nan" ? error > 0 : error != 0 || hole == "strict") return {"it differs"};
    }
    return {};
  }
  void oracle(const Trial& t) const override { std::copy_n(t.in<float>(0), t.size("n"), t.out<float>(1)); }
};
std::unique_ptr<Task> opjudge_make_task(std::string_view variant) {
  auto task = std::make_unique<Copy>();
  task->hole = variant;
  return task;
}
)";

using AuditOfAnOrganizersOperator = InFolder;

TEST_F(AuditOfAnOrganizersOperator, ListsWhatEachHoleLetsThrough) {
  const Strings variants{"sound", "tail", "nan", "fixed", "strict"};
  write("copy/operator.yaml",
        "summary: s\nclass: Copy\ninterface: i\nstatement: s\nparameters: {n: size}\n"
        "datasets: [uniform]\nunranked: {n: 50}\ncases: {n: 1000}\nvariants: [" +
            join(variants) + "]\n");
  std::string adapter = "#include <opjudge/adapter.hpp>\n";
  for (const std::string& variant : variants)
    adapter += "OPJUDGE_VARIANT(" + variant +
               ", (float), run(call.in<float>(0), call.out<float>(1), call.parameter(0)))\n";
  write("copy/adapter.hpp", adapter);
  write("copy/default.cpp",
        "template <class T> struct Copy { void run(const T* in, T* out, int n) { while (n--) out[n] = in[n]; } };");
  write("copy/plugin.cpp", leaky_plugin);

  const Result result = opjudge({"audit", "copy", "--backend", "cpu", "--seed", "1", "--format", "yaml"});
  ASSERT_EQ(result.status, 1) << result.out << result.err;
  const YamlNode report = result.yaml();
  std::set<std::string> holes;
  for (const YamlNode* row : report.at("let_through").items())
    holes.insert(row->at("variant").text + ": " + row->at("spoiled").text);
  EXPECT_THAT(holes, ElementsAre("fixed: the last call's answer", "nan: NaN", "tail: a dropped tail",
                                 "tail: one changed element"));
  ASSERT_EQ(report.at("right_answers_refused").items().size(), 1);
  EXPECT_EQ(report.at("right_answers_refused").items()[0]->at("variant").text, "strict");

  EXPECT_EQ(opjudge({"audit", "copy", "--operators", ".", "--backend", "cpu", "--variant", "sound"}).status, 0);
  EXPECT_EQ(opjudge({"audit", "dott"}).status, 2);
}

}  // namespace
}  // namespace opjudge::testing
