// The referee's side of sine and cosine.
#include <opjudge/datasets.hpp>
#include <opjudge/rules.hpp>

#include "reference/oracles/arithmetic.hpp"

namespace {

using namespace opjudge;

class SinCos final : public Task {
 public:
  Plan plan(const Case& subject) const override {
    const std::size_t n = subject.size("n");
    return {.buffers = {input<float>("in", n), output<float>("sin_out", n), output<float>("cos_out", n)},
            .work = n};
  }

  void fill(Trial& trial) const override { fill_angles(trial, 0, trial.size("n")); }

  Finding check(const Trial& trial) const override {
    const auto* in = trial.in<float>(0);
    const WithinUlps near(trial);
    const auto sine = [=] OPJUDGE_HD(std::size_t i) { return near(sin(double{in[i]})); };
    const auto cosine = [=] OPJUDGE_HD(std::size_t i) { return near(cos(double{in[i]})); };
    return compare_within("sin_out", trial.in<float>(1), trial.size("n"), sine) &
           compare_within("cos_out", trial.in<float>(2), trial.size("n"), cosine);
  }

  void oracle(const Trial& trial) const override {
    const auto* in = trial.in<float>(0);
    std::transform(in, in + trial.size("n"), trial.out<float>(1), oracles::sine);
    std::transform(in, in + trial.size("n"), trial.out<float>(2), oracles::cosine);
  }
};

}  // namespace

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view) { return std::make_unique<SinCos>(); }
