// The referee's side of the sum.
#include <opjudge/datasets.hpp>
#include <opjudge/rules.hpp>

#include "reference/oracles/arithmetic.hpp"

namespace {

using namespace opjudge;

class Sum final : public Task {
 public:
  Plan plan(const Case& subject) const override {
    const std::size_t n = subject.size("n");
    return {.buffers = {input<float>("in", n), output<float>("out", 1)}, .work = n, .operations = n};
  }

  void fill(Trial& trial) const override {
    trial.scalars[0] = fill_sum_inputs(trial, trial.size("n"), 1000, false);
  }

  Finding check(const Trial& trial) const override {
    const auto* in = trial.in<float>(0);
    return check_sum(trial, trial.in<float>(1), trial.scalars[0], trial.size("n"),
                     [=] OPJUDGE_HD(std::size_t i) { return double{in[i]}; });
  }

  void oracle(const Trial& trial) const override {
    *trial.out<float>(1) =
        oracles::sum_of_products(trial.in<float>(0), nullptr, trial.size("n"), trial.scalar<float>(0));
  }
};

}  // namespace

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view) { return std::make_unique<Sum>(); }
