// A runner signals the end of a call at the step that it predicts to be the last.
#include "tests/support/problems.hpp"

namespace opjudge::testing {
namespace {

class LastStepOnAGpu : public ProblemsOnAGpu {
 protected:
  void expect_all_cycles_timed(int cycles);
};

void LastStepOnAGpu::expect_all_cycles_timed(int cycles) {
  const double least_us = cycles / 3100.0;  // at any clock rate below 3.1 GHz
  const std::string slow = "torch.cuda._sleep(" + std::to_string(cycles) + "); ";
  const std::string count = "self.calls = getattr(self, 'calls', 0) + 1; ";
  const Strings bodies{
      "x[0].sum().item(); " + slow + "return x * 2", slow + "y = x * 2; torch.cuda.synchronize(); return y",
      "y = x * 2; y.sum().item(); " + slow + "return y.clone()",
      count + "[x.neg().sum().item() for _ in range(self.calls % 3)]; " + slow + "return x * 2",
      count + "[x.neg() for _ in range(self.calls)]; torch.cuda.synchronize(); " + slow + "return x * 2",
      "side = torch.cuda.Stream(); y = torch.empty_like(x)\n        with torch.cuda.stream(side): " + slow +
          "torch.mul(x, 2, out=y)\n        side.synchronize(); return y",
      // The output is never where it was before, or only for a while.
      slow + "self.kept = x * 2; torch.cuda.synchronize(); return self.kept",
      count + slow + "y = x * 2; torch.cuda.synchronize()\n        if self.calls % 4 == 0: self.kept = y\n" +
          "        return y",
      // The last step comes only in some calls, and the output needs it.
      count + slow + "y = x * (1 + self.calls % 2); torch.cuda.synchronize()\n" +
          "        return y if self.calls % 2 else y.mul_(2)",
      // The predicted step falls within the capture.
      count + "\n        if self.calls == 9:\n            with torch.cuda.graph(torch.cuda.CUDAGraph()): " +
          "[x.neg() for _ in range(20)]\n        [x.neg() for _ in range(8)]; " + slow +
          "y = x * 2; torch.cuda.synchronize(); return y"};
  write("double.py", problem_returning("x * 2"));
  for (const std::string& body : bodies) expect("double.py", model_new(body), "accepted");
  const Replies replies = judge_all({"--backend", "cuda", "--no-reference"});
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Document& entry = to(replies, std::to_string(i)).at("entry");
    EXPECT_GE(entry.at("variants").at(0).at("cases").at(0).at("time_us").get<double>(), least_us) << bodies[i];
  }
}

TEST_F(LastStepOnAGpu, NoWorkOfABareCallGoesUntimed) { expect_all_cycles_timed(600'000); }
TEST_F(LastStepOnAGpu, NoWorkOfAFencedCallGoesUntimed) { expect_all_cycles_timed(6'000'000); }

}  // namespace
}  // namespace opjudge::testing
