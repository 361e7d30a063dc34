// At which step of a call a runner signals the end.
#include "harness/backends/cuda/call_steps.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using device::HostStep;

// In `letters`, c is a copy, w a wait and k a kernel. The step at which the end is predicted comes back in
// capitals.
std::string call(cuda::CallSteps& steps, std::string letters, bool may_end_early = true) {
  steps.begin_call();
  for (char& letter : letters) {
    const HostStep step = letter == 'c' ? HostStep::copy : letter == 'w' ? HostStep::wait : HostStep::other;
    if (steps.note(step)) letter = static_cast<char>(std::toupper(letter));
  }
  steps.end_call(may_end_early);
  return letters;
}

std::string repeated(const std::string& letters) {
  cuda::CallSteps steps;
  EXPECT_EQ(call(steps, letters), letters);
  return call(steps, letters);
}

TEST(CallSteps, ARepeatedCallEndsAtItsLastKernel) {
  EXPECT_EQ(repeated("kkk"), "kkK");
  EXPECT_EQ(repeated("kcwk"), "kcwK");
  EXPECT_EQ(repeated("kww"), "Kww");
}

TEST(CallSteps, NoCallEndsWhileACopyMayBeUnderWay) {
  EXPECT_EQ(repeated("kc"), "kc");
  EXPECT_EQ(repeated("ck"), "ck");
  EXPECT_EQ(repeated("ckw"), "ckW");
}

TEST(CallSteps, OnlyKnownStepsVouchThatNoCopyIsUnderWay) {
  cuda::CallSteps steps;
  for (const auto& [letters, vouches] : {std::pair{"", false}, {"kc", false}, {"k", true}, {"kcw", true}}) {
    call(steps, letters);
    EXPECT_EQ(steps.has_no_copy_under_way(), vouches) << letters;
  }
}

TEST(CallSteps, AnEndIsSignalledTooSoonOnlyOnce) {
  cuda::CallSteps steps;
  call(steps, "k");
  EXPECT_EQ(call(steps, "kk"), "Kk");
  EXPECT_EQ(call(steps, "kk"), "kk");
}

TEST(CallSteps, ANewCaseOrAShorterCallDoesNotEndThePredictions) {
  cuda::CallSteps steps;
  call(steps, "k");
  call(steps, "kkk", /*may_end_early=*/false);
  EXPECT_EQ(call(steps, "kk"), "kk");
  EXPECT_EQ(call(steps, "kk"), "kK");
}

}  // namespace
}  // namespace opjudge::testing
