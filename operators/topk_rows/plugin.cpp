// The referee's side of top-k by rows.
#include <opjudge/datasets.hpp>
#include <opjudge/key_order.hpp>

#include "operators/topk_pair/key_types.hpp"
#include "reference/oracles/stable_order.hpp"

namespace opjudge {
namespace {

template <class T>
class FirstOfRows final : public Task {
 public:
  explicit FirstOfRows(KeyType type) : type_(type) {}

  Plan plan(const Case& subject) const override {
    const Buffer::Shape all{subject.size("rows"), subject.size("columns")};
    const Buffer::Shape first{subject.size("rows"), subject.size("k")};
    return {.buffers = {input<T>("keys", all), output<T>("keys_out", first),
                        output<std::int32_t>("indices_out", first)},
            .work = all[0] * all[1],
            .exact = true};
  }

  void fill(Trial& trial) const override {
    fill_rows_of_keys(type_, trial.size("rows"), trial.size("columns"), trial,
                      {trial.size("k"), is_descending(trial)});
  }

  Finding check(const Trial& trial) const override {
    return check_rows(type_, {trial.in<T>(0), trial.in<T>(1), trial.in<std::int32_t>(2), trial.size("rows"),
                              trial.size("columns"), trial.size("k"), is_descending(trial)});
  }

  void oracle(const Trial& trial) const override {
    const std::size_t k = trial.size("k");
    std::vector<std::int32_t> columns(trial.size("columns"));
    std::iota(columns.begin(), columns.end(), 0);
    for (std::size_t row = 0; row < trial.size("rows"); ++row)
      oracles::first_of_stable_sort(trial.in<T>(0) + row * columns.size(), trial.out<T>(1) + row * k,
                                    columns.data(), trial.out<std::int32_t>(2) + row * k, columns.size(), k,
                                    is_descending(trial));
  }

 private:
  KeyType type_;
};

}  // namespace
}  // namespace opjudge

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view variant) {
  return opjudge::make_key_task<opjudge::FirstOfRows>(variant);
}
