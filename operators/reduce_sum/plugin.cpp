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
    fill_terms(trial, 0, trial.size("n"), 1000);
    // An `init` that dwarfed the terms would hide their errors.
    const std::uint32_t word = trial.random.fork(1).block(0).x;
    if (trial.subject.dataset == "uniform") trial.scalars[0] = 1000 * signed_unit(word);
    if (trial.subject.dataset == "integers") trial.scalars[0] = 1 + below(word, 1000);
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
