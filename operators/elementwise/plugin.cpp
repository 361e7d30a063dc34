// The referee's side of the elementwise operations.
#include <opjudge/datasets.hpp>
#include <opjudge/rules.hpp>

#include "reference/oracles/arithmetic.hpp"

namespace {

using namespace opjudge;

enum class Kind : std::uint8_t { add, multiply, cos, add_inplace, add_scalar };

class Elementwise final : public Task {
 public:
  explicit Elementwise(Kind kind) : kind_(kind) {}

  Plan plan(const Case& subject) const override {
    const std::size_t n = subject.size("n");
    Plan plan{.buffers = {in_place<float>("a", n)}, .work = n, .operations = n};
    if (kind_ != Kind::add_inplace) plan.buffers[0].role = Role::input;
    if (has_b()) plan.buffers.push_back(input<float>("b", n));
    if (kind_ != Kind::add_inplace) plan.buffers.push_back(output<float>("out", n));
    return plan;
  }

  void fill(Trial& trial) const override {
    const std::size_t n = trial.size("n");
    if (kind_ == Kind::cos) return fill_angles(trial, 0, n);
    fill_numbers(trial, 0, n, 1000);
    if (has_b()) fill_numbers(trial, 1, n, 1000);
    trial.scalars[0] = scalar_for_dataset(trial, 2, 1000);
  }

  Finding check(const Trial& trial) const override {
    const std::size_t n = trial.size("n");
    const char* name = kind_ == Kind::add_inplace ? "a" : "out";
    const float* a = first_operand(trial);
    const float* b = has_b() ? trial.in<float>(1) : nullptr;
    const auto scalar = trial.scalar<float>(0);
    const bool product = kind_ == Kind::multiply;
    const WithinUlps near(trial);
    const bool signed_zero = trial.checks_version >= 2 && near.absolute == 0;
    const auto cosine = [=] OPJUDGE_HD(std::size_t i) { return near(cos(double{a[i]})); };
    const auto rounded = [=] OPJUDGE_HD(std::size_t i) {
      const float other = b != nullptr ? b[i] : scalar;
      return Due{product ? a[i] * other : a[i] + other, near.absolute, 0, FLT_MAX, signed_zero};
    };
    return kind_ == Kind::cos ? compare_within(name, result(trial), n, cosine)
                              : compare_within(name, result(trial), n, rounded);
  }

  void oracle(const Trial& trial) const override {
    const float* a = first_operand(trial);
    for (std::size_t i = 0, n = trial.size("n"); i < n; ++i) {
      const float other = has_b() ? trial.in<float>(1)[i] : trial.scalar<float>(0);
      result(trial)[i] = kind_ == Kind::cos        ? oracles::cosine(a[i])
                         : kind_ == Kind::multiply ? oracles::multiply(a[i], other)
                                                   : oracles::add(a[i], other);
    }
  }

 private:
  bool has_b() const { return kind_ != Kind::cos && kind_ != Kind::add_scalar; }
  const float* first_operand(const Trial& trial) const {
    return kind_ == Kind::add_inplace ? trial.original<float>(0) : trial.in<float>(0);
  }
  float* result(const Trial& trial) const {
    return trial.out<float>(kind_ == Kind::add_inplace ? 0 : has_b() ? 2 : 1);
  }

  Kind kind_;
};

}  // namespace

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view variant) {
  const std::map<std::string_view, Kind> kinds{{"add", Kind::add},
                                               {"multiply", Kind::multiply},
                                               {"cos", Kind::cos},
                                               {"add_inplace", Kind::add_inplace},
                                               {"add_scalar", Kind::add_scalar}};
  return std::make_unique<Elementwise>(kinds.at(variant));
}
