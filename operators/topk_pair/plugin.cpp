// The referee's side of top-k.
#include <opjudge/datasets.hpp>
#include <opjudge/key_order.hpp>

#include "reference/oracles/stable_order.hpp"

namespace {

using namespace opjudge;
using std::uint32_t;

bool descending(const Trial& trial) { return trial.subject.choice("order") == "descending"; }

class Topk final : public Task {
 public:
  Plan plan(const Case& subject) const override {
    const std::size_t n = subject.size("n");
    const std::size_t k = subject.size("k");
    return {.buffers = {input<float>("keys_in", n), input<uint32_t>("values_in", n), output<float>("keys_out", k),
                        output<uint32_t>("values_out", k)},
            .work = n,
            .unread_bytes = (n - k) * sizeof(uint32_t),
            .exact = true};
  }

  void fill(Trial& trial) const override {
    fill_keys(trial.out<float>(0), trial.size("n"), trial, {trial.size("k"), descending(trial)});
    fill_words(trial.out<uint32_t>(1), trial.size("n"), trial.random.fork(1));
  }

  Finding check(const Trial& trial) const override {
    return check_sorted_prefix({trial.in<float>(0), trial.in<uint32_t>(1), trial.size("n")},
                               {trial.in<float>(2), trial.in<uint32_t>(3), trial.size("k")}, descending(trial));
  }

  void oracle(const Trial& trial) const override {
    oracles::first_of_stable_sort(trial.in<float>(0), trial.out<float>(2), trial.in<uint32_t>(1),
                                  trial.out<uint32_t>(3), trial.size("n"), trial.size("k"), descending(trial));
  }
};

}  // namespace

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view) { return std::make_unique<Topk>(); }
