// The referee's side of the dot product.
#include <opjudge/datasets.hpp>
#include <opjudge/rules.hpp>

#include "reference/oracles/arithmetic.hpp"

namespace {

using namespace opjudge;

class Dot final : public Task {
 public:
  Plan plan(const Case& subject) const override {
    const std::size_t n = subject.size("n");
    return {.buffers = {input<float>("a", n), input<float>("b", n), output<float>("out", 1)},
            .work = n,
            .operations = 2 * n};
  }

  void fill(Trial& trial) const override { fill_sum_inputs(trial, trial.size("n"), 1, true); }

  Finding check(const Trial& trial) const override {
    const auto* a = trial.in<float>(0);
    const auto* b = trial.in<float>(1);
    return check_sum(trial, trial.in<float>(2), 0, trial.size("n"),
                     [=] OPJUDGE_HD(std::size_t i) { return double{a[i]} * b[i]; });
  }

  void oracle(const Trial& trial) const override {
    *trial.out<float>(2) = oracles::sum_of_products(trial.in<float>(0), trial.in<float>(1), trial.size("n"), 0);
  }
};

}  // namespace

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view) { return std::make_unique<Dot>(); }
