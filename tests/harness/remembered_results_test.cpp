// Which results a batch may answer from its cache.
#include "harness/intake/remembered_results.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using RememberedResults = InFolder;

TEST_F(RememberedResults, LeaveOutATimeThatTheMachineMayHaveSpoiled) {
  const auto is_kept = [&](const Strings& doubts) {
    RememberedResult result;
    result.entry.variants.push_back({.variant = "f32", .doubts = doubts});
    remember_result("key", result);
    return fs::remove(folder() / "results/key.yaml");
  };
  setenv("OPJUDGE_CACHE", folder().c_str(), 1);
  EXPECT_TRUE(is_kept({}));
  EXPECT_TRUE(is_kept({"it was under the floor"}));
  EXPECT_FALSE(is_kept({"the host was busy"}));
  EXPECT_FALSE(is_kept({"its clock was doubted"}));
  EXPECT_FALSE(is_kept({"the reference's time was doubted"}));
  unsetenv("OPJUDGE_CACHE");
}

}  // namespace
}  // namespace opjudge::testing
