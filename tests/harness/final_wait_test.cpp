// Which waits for the GPU are taken out of a problem's C function.
#include "harness/languages/sources/final_wait.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

// `@` stands for a wait that goes, and `$` for one that stays.
void expect_waits(const std::string& pattern, const std::string& replacement = "void                 ") {
  const std::string staying = replace_all(pattern, "$", "cudaDeviceSynchronize");
  EXPECT_EQ(without_final_wait(replace_all(staying, "@", "cudaDeviceSynchronize")),
            replace_all(staying, "@", replacement));
}

TEST(FinalWait, GoesIfNothingFollowsIt) {
  expect_waits("extern \"C\" void solve(float* x) {\r\n  k<<<1, 1>>>(x);\r\n  @();  // done }\r\n}\r\n");
  expect_waits("extern \"C\" { void solution(float* x) { if (x) { k<<<1, 1>>>(x); } CHECK( @ ( ) ); return; } }",
               "cudaError_t          ");
  expect_waits("void solve() { a<<<1, 1>>>(); $(); b<<<1, 1>>>(\"}\"); @(); } int main() { $(); }");
  expect_waits("void solve() { @(); }");
}

TEST(FinalWait, StaysWhereAnythingMayRelyOnIt) {
  expect_waits("void solve() { k<<<1, 1>>>(); $(); use(*pinned); }");
  expect_waits("void solve() { while (!*done) { k<<<1, 1>>>(); $(); } }");
  expect_waits("void solve() { while (!*done) $(); }");
  expect_waits("void solve() { last = note($()); }");
  expect_waits("void solve() { k<<<1, 1>>>(); $(); } void solution() { solve(); use(*pinned); }");
  expect_waits("void solve(); void helper() { $(); }");
  expect_waits("void solve() { for (;;) {\n#if A\n }\n#else\n $(); }\n#endif\n use(*pinned); }");
  expect_waits("void solve() { $();");
  expect_waits("solve");
}

}  // namespace
}  // namespace opjudge::testing
