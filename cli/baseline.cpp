// opjudge baseline: the default implementations alone, CPU against GPU, and GEMM by device and type.
#include <nlohmann/json.hpp>

#include "cli/baseline_report.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"

namespace opjudge::cli {
namespace {

class BaselineCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.value({"--size", "N", "The number of elements; by default 200M"}, size_, parse_positive);
    flags.value({"--repeat", "N", "Timed calls; by default 10, or as many as begin within 2 s"}, repeat_,
                parse_positive);
    flags.toggle("--async", queued_, "Also time many calls queued behind one synchronization");
    contest_.declare(flags);
    device_.declare(flags);
    selection_.declare(flags);
    contest_.declare_memory_limit(flags);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    Catalogue catalogue;
    const Contest contest = contest_.load(catalogue, "contest");
    const std::vector<const OperatorRules*> operators = selection_.chosen(catalogue, contest);
    const Repeats repeats = repeat_ ? Repeats{.count = *repeat_, .queued = queued_}
                                    : Repeats{.count = 10, .patience = Seconds{2}, .queued = queued_};
    Console console;
    const BaselineReport report =
        time_defaults({operators, device_.chosen(contest), device_.number, selection_.judge_options(operators),
                       repeats, size_, contest_.memory, "gemm"},
                      console);
    console.clear();
    output_.print(baseline_text(report, Output::palette()), baseline_document(report));
    return report.sound() ? Exit::success : Exit::judge_failed;
  }

 private:
  std::optional<int> size_, repeat_;
  bool queued_ = false;
  ContestOptions contest_;
  DeviceOptions device_;
  SelectionOptions selection_;
  Output output_;
};

}  // namespace

CommandEntry baseline_command() {
  return {"baseline", "Time the references: CPU against GPU, and GEMM by device and type",
          "opjudge baseline --size 1M --async", std::make_shared<BaselineCommand>()};
}

}  // namespace opjudge::cli
