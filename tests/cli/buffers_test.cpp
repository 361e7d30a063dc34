// An organizer's operator with many buffers, of several types and shapes.
#include "datasets/npy/npy.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

// Copies each of 12 inputs of shape (n, 2, 3) to an output of its own.
class ManyBuffers : public InFolder, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (const std::string obstacle = obstacle_to(GetParam()); !obstacle.empty()) GTEST_SKIP() << obstacle;
    write("copies/operator.yaml",
          "summary: Copies\nclass: Copies\nvariants: [f32]\ninterface: ''\nstatement: Copy.\n"
          "parameters: {n: size}\ndatasets: [uniform]\nunranked: {n: [1, 33]}\ncases: {n: 500}\n");
    write("copies/adapter.hpp",
          "#include <opjudge/adapter.hpp>\nOPJUDGE_VARIANT(f32, (float), copy(call.buffers, call.parameter(0)))\n");
    write("copies/default.cpp", copying(""));
    write("copies/plugin.cpp", R"(#include <opjudge/datasets.hpp>
using namespace opjudge;
struct Copies : Task {
  Plan plan(const Case& subject) const override {
    Plan plan{.work = subject.size("n"), .exact = true};
    for (int i = 0; i < 24; ++i) {
      const std::string name = "b" + std::to_string(i);
      plan.buffers.push_back(buffer_of<float>(name.c_str(), i < 12 ? Role::input : Role::output, {plan.work, 2, 3}));
    }
    return plan;
  }
  void fill(Trial& trial) const override {
    for (int i = 0; i < 12; ++i) fill_numbers(trial, i, 6 * trial.size("n"), 1);
  }
  Finding check(const Trial& trial) const override {
    Finding all;
    for (int i = 12; i < 24; ++i) {
      const float* in = trial.in<float>(i - 12);
      all = all & compare_bits(("b" + std::to_string(i)).c_str(), trial.in<float>(i), 6 * trial.size("n"),
                               [=] OPJUDGE_HD(std::size_t j) { return in[j]; });
    }
    return all;
  }
  void oracle(const Trial& trial) const override {
    for (int i = 0; i < 12; ++i) std::copy_n(trial.in<float>(i), 6 * trial.size("n"), trial.out<float>(i + 12));
  }
};
std::unique_ptr<Task> opjudge_make_task(std::string_view) { return std::make_unique<Copies>(); }
)");
  }

  // `last` is the last statement for element j of each pair of buffers, `in` and `out`.
  static std::string copying(const std::string& last) {
    const bool on_cpu = GetParam() == "cpu";
    return std::string(on_cpu ? "" : "__global__ ") +
           "void one(const float* in, float* out, int n, int pair) {\n"
           "  for (int j = 0; j < n; ++j) { out[j] = in[j]; " +
           last +
           " } }\n"
           "template <class T> struct Copies { void copy(void* const* all, int n) {\n"
           "  for (int i = 0; i < 12; ++i) one" +
           (on_cpu ? "" : "<<<1, 1>>>") + "((const T*)all[i], (T*)all[i + 12], 6 * n, i); } };\n";
  }

  Result judged(const std::string& last) const {
    const fs::path file = write(GetParam() == "cpu" ? "team/copies.cpp" : "team/copies.cu", copying(last));
    return opjudge({"run", file, "--operators", "copies", "--no-reference", "--dump", "saved"});
  }
};

TEST_P(ManyBuffers, EachIsCheckedGuardedAndDumpedInItsShape) {
  if (GetParam() != "cpu") fs::rename(folder() / "copies/default.cpp", folder() / "copies/default.cu");
  const Result right = judged("");
  EXPECT_EQ(right.status, 0) << right.out << right.err;
  EXPECT_THAT(judged("if (pair == 10) out[n] = 0;").out, HasSubstr("it wrote past the end of b22"));
  EXPECT_THAT(judged("if (pair == 11 && j == 7) out[j] = 5;").out, HasSubstr("b23[7] is 5 but should be"));
  EXPECT_THAT(read_file(folder() / "saved/b23.actual.npy"), HasSubstr("'shape': (33, 2, 3)"));
  EXPECT_EQ(load_npy(folder() / "saved/b23.actual.npy").at(7), 5);
}

INSTANTIATE_TEST_SUITE_P(Backends, ManyBuffers, ::testing::Values("cpu", "cuda"),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace opjudge::testing
