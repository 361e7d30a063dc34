// opjudge audit: hands an operator's check spoiled outputs, and lists those that it lets through.
#include "harness/inspect/audit.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/one_file.hpp"
#include "harness/contest/contest_file.hpp"

namespace opjudge::cli {
namespace {

std::string audit_text(const AuditReport& report, const std::string& title, const Palette& palette) {
  Table table({"variant", "output", "spoiled by", ">tried", ">let through", "first at"});
  std::string remarks;
  for (const auto& [variant, result] : report.variants) {
    for (const AuditRow& row : result.rows) {
      table.add({variant, row.output, row.spoiled, std::to_string(row.tried), std::to_string(row.let_through),
                 row.first_case},
                row.let_through > 0 ? Ink::red : Ink::plain);
    }
    if (!result.refused_right_answer.empty())
      remarks +=
          palette.paint(Ink::red, variant + ": it refuses a right answer. " + result.refused_right_answer) + "\n";
    if (!result.unchecked_weights.empty()) {
      remarks += fmt::format(
          "{}: these weights are all zeros or all ones, so a submission that leaves them out passes: {}\n", variant,
          printable(join(result.unchecked_weights)));
    }
    if (!result.constant_outputs.empty()) {
      remarks += fmt::format(
          "{}: these outputs hardly change between calls, so a submission that stores them passes: {}\n", variant,
          printable(join(result.constant_outputs)));
    }
  }
  return palette.paint(Ink::bold, title) + "\n" + table.render(palette) + remarks +
         (report.sound()
              ? palette.paint(Ink::green, "The check refused every spoiled output.")
              : palette.paint(Ink::red, "The check is not sound; --seed " + report.seed + " repeats this.")) +
         "\n";
}

Document audit_document(const AuditReport& report, const Operator& op, const Device& device) {
  Document document{{"format", 1},
                    {"operator", op.name},
                    {"backend", device.backend().name},
                    {"device", device.model()},
                    {"seed", report.seed},
                    {"sound", report.sound()},
                    {"let_through", Document::array()},
                    {"refused", Document::array()},
                    {"right_answers_refused", Document::array()},
                    {"unchecked_weights", Document::array()},
                    {"constant_outputs", Document::array()}};
  for (const auto& [variant, result] : report.variants) {
    for (const AuditRow& row : result.rows) {
      Document item{{"variant", variant}, {"output", row.output}, {"spoiled", row.spoiled}, {"tried", row.tried}};
      if (row.let_through > 0) item.update({{"let_through", row.let_through}, {"first_case", row.first_case}});
      document[row.let_through > 0 ? "let_through" : "refused"].push_back(std::move(item));
    }
    if (!result.refused_right_answer.empty())
      document["right_answers_refused"].push_back({{"variant", variant}, {"reason", result.refused_right_answer}});
    for (const std::string& name : result.unchecked_weights)
      document["unchecked_weights"].push_back({{"variant", variant}, {"weight", printable(name)}});
    for (const std::string& name : result.constant_outputs)
      document["constant_outputs"].push_back({{"variant", variant}, {"output", printable(name)}});
  }
  return document;
}

class AuditCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("OPERATOR", operator_);
    contest_.declare(flags);
    contest_.declare_suite(flags);
    device_.declare(flags);
    selection_.declare_variant(flags);
    selection_.declare_seed(flags);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    Catalogue catalogue;
    Contest contest = contest_.load(catalogue, "smoke");
    if (catalogue.find(operator_) == nullptr && fs::exists(operator_))
      operator_ = add_problem(operator_, catalogue, contest).name;
    selection_.take_in_named_variants(contest);
    selection_.operators = {catalogue.at(operator_).name};
    const OperatorRules* of_operator = selection_.chosen(catalogue, contest).at(0);
    const Rules rules{&contest, of_operator, selection_.judge_options({of_operator})};

    Console console;
    // What the check of a benchmark's problem allows depends on the reference's error, which is larger on a GPU.
    const bool is_problem = rules.op().problem.has_value();
    const std::unique_ptr<LocalDevice> device = first_usable_device(
        is_problem ? device_.chosen_with_gpus_first(contest) : device_.chosen(contest), device_.number.value_or(0));
    const AuditReport report = audit(rules, *device, console);
    console.clear();
    if (is_problem && of_operator->ranked.size() < rules.op().problem->ranked.size())
      console.note(fmt::format("this tries {} of the problem's {} ranked cases; --suite contest tries all",
                               of_operator->ranked.size(), rules.op().problem->ranked.size()));
    const std::string title =
        fmt::format("the check of {} on {} ({})", rules.op().name, device->backend().name, device->model());
    output_.print(audit_text(report, title, Output::palette()), audit_document(report, rules.op(), *device));
    return report.sound() ? Exit::success : Exit::rejected;
  }

 private:
  std::string operator_;
  ContestOptions contest_;
  DeviceOptions device_;
  SelectionOptions selection_;
  Output output_;
};

}  // namespace

CommandEntry audit_command() {
  return {"audit", "Hand an operator's check spoiled outputs, and list those that it lets through",
          "opjudge audit reduce_sum", std::make_shared<AuditCommand>()};
}

}  // namespace opjudge::cli
