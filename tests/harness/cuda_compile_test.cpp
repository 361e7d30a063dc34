// Compiling for CUDA, which needs the toolkit and no device.
#include "harness/contest/contest_file.hpp"
#include "harness/judge/submission.hpp"
#include "harness/languages/cpp/cpp_language.hpp"
#include "harness/languages/cpp/toolchain.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class CudaCompiling : public InFolder {
 protected:
  void SetUp() override {
    setenv("OPJUDGE_CACHE", (folder() / "a,b $x").c_str(), 1);
    try {
      toolchain_ = &find_toolchain(target_);
    } catch (const Unavailable& cause) {
      GTEST_SKIP() << cause.what();
    }
  }

  Status compiled(const fs::path& file, const Strings& forbidden = {}) const {
    const OperatorRules& rules = *contest_.find(file.stem().string());
    return cpp_language()
        .build(gather_sources({file}, contest_.limits.source_size),
               {*rules.op, rules.variants, target_, contest_.limits, forbidden})
        .variants.begin()
        ->second.status;
  }

  Catalogue catalogue_;
  Contest contest_ = suite_contest(catalogue_, "smoke");
  Target target_{&backend_named("cuda"), "sm_90a"};
  const Toolchain* toolchain_ = nullptr;
};

TEST_F(CudaCompiling, EveryStarterCompilesConfined) {
  for (const Operator& op : catalogue_.all())
    EXPECT_EQ(compiled(op.folder / "starters" / (op.name + ".cu"), enum_names<Library>()).reason, "");
}

TEST_F(CudaCompiling, ErrorsNameTheLineAndShowNoOtherFile) {
  EXPECT_THAT(compiled(write("t $1,/dot.cu", "\nint broken = ;\n")).reason, HasSubstr("dot.cu:2: error"));
  const fs::path secret = write("rival/secret.h", "classified words\n");
  EXPECT_THAT(compiled(write("t/dot.cu", "#include \"" + secret.string() + "\"\n")).reason,
              HasSubstr("secret.h: "));
}

TEST_F(CudaCompiling, NvccMayBeAScript) {
  const fs::path script = write("tools/bin/nvcc", "#!/bin/sh\nexec " + toolchain_->compiler.string() + " \"$@\"\n");
  fs::permissions(script, fs::perms::owner_all);
  setenv("OPJUDGE_NVCC", script.c_str(), 1);
  target_.architecture = "sm_80";
  toolchain_ = &find_toolchain(target_);
  unsetenv("OPJUDGE_NVCC");
  EXPECT_EQ(toolchain_->compiler, script);
  EXPECT_EQ(compiled(source_folder() / "operators/dot/starters/dot.cu").reason, "");
}

TEST_F(CudaCompiling, CubIsNotTakenForThrust) {
  const fs::path file = source_folder() / "reference/reduce_sum.cu";
  EXPECT_EQ(compiled(file, {"thrust", "cublas"}).reason, "");
  EXPECT_EQ(compiled(file, {"cub"}).verdict, Verdict::rule_violation);
}

}  // namespace
}  // namespace opjudge::testing
