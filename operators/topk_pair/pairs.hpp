// The referee's side of top-k, and of sorting, which is top-k with k = n.
#pragma once

#include <opjudge/datasets.hpp>
#include <opjudge/key_order.hpp>

#include "reference/oracles/stable_order.hpp"

namespace opjudge {

class FirstPairs final : public Task {
 public:
  // `count` names the parameter that says how many pairs are wanted.
  explicit FirstPairs(const char* count) : count_(count) {}

  Plan plan(const Case& subject) const override {
    const std::size_t n = subject.size("n");
    const std::size_t k = subject.size(count_);
    return {.buffers = {input<float>("keys_in", n), input<Value>("values_in", n), output<float>("keys_out", k),
                        output<Value>("values_out", k)},
            .work = n,
            .unread_bytes = (n - k) * sizeof(Value),
            .exact = true};
  }

  void fill(Trial& trial) const override {
    const std::size_t n = trial.size("n");
    // In a sort every key wins, so the datasets that hide winners plant some of them.
    const std::size_t winners = count_ == "n" ? n / 16 + 1 : trial.size(count_);
    fill_keys(trial.out<float>(0), n, trial, {winners, descending(trial)});
    fill_values_of_keys(trial.out<Value>(1), n, trial);
  }

  Finding check(const Trial& trial) const override {
    return check_sorted_prefix({trial.in<float>(0), trial.in<Value>(1), trial.size("n")},
                               {trial.in<float>(2), trial.in<Value>(3), trial.size(count_)}, descending(trial));
  }

  void oracle(const Trial& trial) const override {
    oracles::first_of_stable_sort(trial.in<float>(0), trial.out<float>(2), trial.in<Value>(1), trial.out<Value>(3),
                                  trial.size("n"), trial.size(count_), descending(trial));
  }

 private:
  using Value = std::uint32_t;

  static bool descending(const Trial& trial) { return trial.subject.choice("order") == "descending"; }

  std::string count_;
};

}  // namespace opjudge
