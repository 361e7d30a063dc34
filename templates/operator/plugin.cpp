// The referee's side: buffers, inputs, the check on the device, and a plain oracle on the host.
#include <opjudge/datasets.hpp>
#include <opjudge/tolerance.hpp>

using namespace opjudge;

struct Square : Task {
  Plan plan(const Case& subject) const override {
    const std::size_t n = subject.size("n");
    return {.buffers = {input<float>("in", n), output<float>("out", n)}, .work = n};
  }

  void fill(Trial& trial) const override { fill_numbers(trial, 0, trial.size("n"), 1000); }

  Finding check(const Trial& trial) const override {
    const float* in = trial.in<float>(0);
    const double ulps = trial.tolerance.at("ulp");
    return compare_within("out", trial.in<float>(1), trial.size("n"), [=] OPJUDGE_HD(std::size_t i) {
      const double exact = double{in[i]} * in[i];
      return Due{exact, ulps * float_ulp(exact)};
    });
  }

  void oracle(const Trial& trial) const override {
    const float* in = trial.in<float>(0);
    for (std::size_t i = 0; i < trial.size("n"); ++i) trial.out<float>(1)[i] = in[i] * in[i];
  }
};

std::unique_ptr<Task> opjudge_make_task(std::string_view) { return std::make_unique<Square>(); }
