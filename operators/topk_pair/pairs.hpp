// The referee's side of top-k, and of sorting, which is top-k with k = n.
#pragma once

#include <opjudge/datasets.hpp>
#include <opjudge/key_order.hpp>

#include "operators/topk_pair/key_types.hpp"
#include "reference/oracles/stable_order.hpp"

namespace opjudge {

template <class K>
class FirstPairs final : public Task {
 public:
  // `count` names the parameter that says how many pairs are wanted.
  FirstPairs(KeyType type, const char* count) : type_(type), count_(count) {}

  Plan plan(const Case& subject) const override {
    const std::size_t n = subject.size("n");
    const std::size_t k = subject.size(count_);
    return {.buffers = {input<K>("keys_in", n), input<Value>("values_in", n), output<K>("keys_out", k),
                        output<Value>("values_out", k)},
            .work = n,
            .unread_bytes = (n - k) * sizeof(Value),
            .exact = true};
  }

  void fill(Trial& trial) const override {
    const std::size_t n = trial.size("n");
    // In a sort every key wins, so the datasets that hide winners plant some of them.
    const std::size_t winners = count_ == "n" ? n / 16 + 1 : trial.size(count_);
    fill_keys(type_, trial.out<K>(0), n, trial, {winners, is_descending(trial)}, &trial.checksums[0]);
    fill_values_of_keys(trial.out<Value>(1), n, trial, &trial.checksums[1]);
  }

  Finding check(const Trial& trial) const override {
    return check_sorted_prefix(type_, {trial.in<K>(0), trial.in<Value>(1), trial.size("n")},
                               {trial.in<K>(2), trial.in<Value>(3), trial.size(count_)}, is_descending(trial));
  }

  void oracle(const Trial& trial) const override {
    oracles::first_of_stable_sort(trial.in<K>(0), trial.out<K>(2), trial.in<Value>(1), trial.out<Value>(3),
                                  trial.size("n"), trial.size(count_), is_descending(trial));
  }

 private:
  using Value = std::uint32_t;

  KeyType type_;
  std::string count_;
};

}  // namespace opjudge
