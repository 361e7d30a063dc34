#include <opjudge/datasets.hpp>
#include <opjudge/tolerance.hpp>

using namespace opjudge;

struct Softmax : Task {
  Plan plan(const Case& subject) const override {
    const Buffer::Shape shape{subject.size("rows"), subject.size("columns")};
    // `work` is what the throughput counts.
    return {.buffers = {input<float>("in", shape), output<float>("out", shape)}, .work = shape[0] * shape[1]};
  }
  void fill(Trial& trial) const override {
    // Buffer 0 gets numbers of the case's dataset, within 100 of zero.
    fill_numbers(trial, 0, trial.size("rows") * trial.size("columns"), 100);
  }

  Finding check(const Trial& trial) const override {
    const std::size_t rows = trial.size("rows"), columns = trial.size("columns");
    const float* in = trial.in<float>(0);
    const double relative = trial.tolerance.at("relative");
    const Scratch<double> storage(rows);
    double* totals = storage.data();
    for_each(rows, [=] OPJUDGE_HD(std::size_t row) {
      totals[row] = 0;
      for (std::size_t j = 0; j < columns; ++j) totals[row] += exp(double{in[row * columns + j]});
    });
    // in<float>(1) reads buffer 1, the submission's output. A Due holds an element's right value and allowed error.
    return compare_within("out", trial.in<float>(1), rows * columns, [=] OPJUDGE_HD(std::size_t i) {
      const double exact = exp(double{in[i]}) / totals[i / columns];
      return Due{exact, relative * exact + FLT_MIN};
    });
  }

  void oracle(const Trial& trial) const override {
    const std::size_t columns = trial.size("columns");
    for (std::size_t row = 0; row < trial.size("rows"); ++row) {
      const float* x = trial.in<float>(0) + row * columns;
      float* y = trial.out<float>(1) + row * columns;
      long double total = 0;
      for (std::size_t j = 0; j < columns; ++j) total += expl(x[j]);
      for (std::size_t j = 0; j < columns; ++j) y[j] = static_cast<float>(expl(x[j]) / total);
    }
  }
};

std::unique_ptr<Task> opjudge_make_task(std::string_view) { return std::make_unique<Softmax>(); }
