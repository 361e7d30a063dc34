// Entries that keep a pointer from one call to the next.
#include "tests/support/problems.hpp"

namespace opjudge::testing {
namespace {

class KeptAddresses : public Problems {
 protected:
  const Document native_{{"rules", "native"}};
  const fs::path rows_ = "sets/sol/scaled_rows";
  const fs::path added_ = "sets/leet/easy/1_add_scaled";
  const fs::path sums_ = "sets/tensara/row-sums";
};

// A tensor that is kept goes on showing what lies at its address, as the argument of a captured CUDA graph does.
TEST_F(KeptAddresses, OfAnArgumentAreRefusedInEachFormat) {
  const std::string keeping = "kept = {}\ndef first(x): return kept.setdefault(x.shape, x)\n";
  const std::string refusal = "wrong_answer: .*tensors at other addresses";
  const std::string rows = "def run(x, w, s): y = first(x) * w + s; return y, y.sum(1)";
  expect(rows_, keeping + rows, refusal);
  expect(rows_, keeping + rows, refusal, native_);
  expect(rows_, keeping + rows, refusal, {{"mode", "performance"}});
  const std::string until_the_shape_changes =
      "kept = []\ndef first(x):\n    if not kept or kept[0].shape != x.shape: kept[:] = [x]\n    return kept[0]\n";
  expect(rows_, until_the_shape_changes + rows, refusal, {{"suite", "contest"}});
  expect(rows_, replace_all(keeping, "x.shape, x)", "x.shape, x).copy_(x)") + rows, "accepted");
  expect(sums_, keeping + "def solution(x, sums, rows): first(sums).copy_(x.sum(1))", refusal);
  expect(rows_, replace_all(keeping, "x.shape", "(x.shape, x.data_ptr())") + rows, "accepted");
  expect(added_,
         keeping + "def solve(x, y, count, a, n): y += a * (first(x) if n > 1 else x); count += (x > 0).sum()",
         refusal);
  expect(sums_, keeping + "def solution(x, sums, rows): sums += first(x).sum(1)", refusal);
  const std::string halves =
      keeping +
      "from reference import ref_kernel\ndef custom_kernel(data): return ref_kernel((first(data[0]), *data[1:]))";
  expect("cup/sums/halves_py", halves, refusal);
  expect("cup/sums/halves_py", halves, "accepted", native_);
  judge_all({"--backend", "cpu", "--suite", "smoke", "--no-reference"});
}

}  // namespace
}  // namespace opjudge::testing
