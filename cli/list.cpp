// opjudge list: the operators and back ends, or one operator in full.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/options.hpp"
#include "cli/output.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge::cli {
namespace {

void list_everything(const DeviceOptions& devices, const Contest& contest, const Output& output) {
  Document document{{"operators", Document::array()}, {"backends", Document::array()}};
  Table operators({"operator", "variants", "task"});
  for (const OperatorRules& rules : contest.operators) {
    const Operator& op = *rules.op;
    operators.add({op.name, join(rules.variants, " "), op.summary});
    document["operators"].push_back({{"operator", op.name}, {"variants", rules.variants}, {"summary", op.summary}});
  }
  Table backends({"back end", "usable", "device"});
  for (const Backend* chosen : devices.chosen(contest)) {
    const std::string& backend = chosen->name;
    try {
      const LocalDevice device(*chosen, devices.number.value_or(0));
      backends.add({backend, "yes", device.facts().name});
      document["backends"].push_back({{"backend", backend}, {"usable", true}, {"device", device.facts().name}});
    } catch (const UnusableBackend& unusable) {
      const std::string reason = printable(unusable.cause());
      backends.add({backend, "no", reason}, Ink::dim);
      document["backends"].push_back({{"backend", backend}, {"usable", false}, {"reason", reason}});
    }
  }
  const Palette palette = Output::palette();
  output.print(operators.render(palette) + "\n" + backends.render(palette), document);
}

// The functions that the starter defines; empty if there is none.
std::string python_interface(const Operator& op) {
  Strings lines = split(read_if_present(op.starter_in("python", all_backends().front())), '\n');
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with("def "); });
  return join(lines, "\n");
}

void describe_operator(const OperatorRules& rules, const Strings& backends, const std::string& contest_name,
                       const Output& output) {
  const Operator& op = *rules.op;
  Document document{{"operator", op.name},        {"summary", op.summary},     {"statement", op.statement},
                    {"interface", op.interface},  {"unit", op.unit},           {"variants", rules.variants},
                    {"datasets", rules.datasets}, {"cases", Document::array()}};
  const std::string python = python_interface(op);
  if (!python.empty()) document["python_interface"] = python;
  Strings optional = op.optional_variants;
  std::erase_if(optional, [&](const std::string& name) { return contains(rules.variants, name); });
  if (!optional.empty()) document["optional_variants"] = optional;
  std::string facts = join(rules.variants) + (optional.empty() ? "" : "; with --variant also " + join(optional));
  if (!rules.tolerance.empty()) {
    Strings tolerances;
    for (const auto& [key, value] : rules.tolerance) {
      const double usual = op.tolerance.at(key);
      tolerances.push_back(fmt::format("{} {}", key, value) +
                           (value == usual ? "" : fmt::format(" (in place of the statement's {})", usual)));
    }
    facts +=
        (op.problem ? "\nTolerance of the strict rules for f32, beside the problem's own: " : "\nTolerance: ") +
        join(tolerances);
    document["tolerance"] = rules.tolerance;
  }
  if (!rules.for_entries.forbidden.empty()) {
    facts += "\nForbidden: " + join(rules.for_entries.forbidden_names());
    document["forbid"] = rules.for_entries.forbidden_names();
  }
  Strings headings = case_headings(rules.ranked.at(0).subject);
  headings.emplace_back("only for");
  Table cases(headings);
  for (const ListedCase& listed : rules.ranked) {
    if (!listed.backends.empty() && std::ranges::find_first_of(listed.backends, backends) == listed.backends.end())
      continue;
    Strings cells = case_cells(listed.subject);
    cells.emplace_back(trim(join(listed.backends, " ") + " " + join(listed.variants, " ")));
    cases.add(cells);
    Document& row = document["cases"].emplace_back(to_document(listed.subject));
    row["backends"] = listed.backends.empty() ? backends : listed.backends;
    row["variants"] = listed.variants.empty() ? rules.variants : listed.variants;
  }
  const Palette palette = Output::palette();
  output.print(
      fmt::format("{}\n\n{}\n\n{}\n\nVariants: {}\nDatasets: {}\n\nRanked cases of '{}', in {}:\n{}",
                  palette.paint(Ink::bold, op.name + ": " + op.summary), printable(trim(op.statement), true),
                  printable(trim(std::string(trim(op.interface)) + "\n\n" + python), true), facts,
                  join(rules.datasets), contest_name, printable(op.unit), cases.render(palette)),
      document);
}

class ListCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("OPERATOR", operator_, false);
    contest_.declare(flags);
    contest_.declare_suite(flags);
    device_.declare(flags);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    Catalogue catalogue;
    const Contest contest = contest_.load(catalogue, "contest");
    if (operator_.empty()) {
      list_everything(device_, contest, output_);
      return Exit::success;
    }
    Strings backends;
    for (const Backend* backend : device_.chosen(contest)) backends.push_back(backend->name);
    const SelectionOptions selection{.operators = {catalogue.at(operator_).name}};
    describe_operator(*selection.chosen(catalogue, contest).at(0), backends, contest.name, output_);
    return Exit::success;
  }

 private:
  std::string operator_;
  ContestOptions contest_;
  DeviceOptions device_;
  Output output_;
};

}  // namespace

CommandEntry list_command() {
  return {"list", "Show the operators and back ends, or one operator's statement, interface and cases",
          "opjudge list topk_pair --suite quick", std::make_shared<ListCommand>()};
}

}  // namespace opjudge::cli
