// opjudge compare: two files, or one and the reference, in alternation on the same inputs.
#include "harness/inspect/compare.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/kernel_report.hpp"
#include "harness/inspect/profile.hpp"
#include "harness/intake/tree.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge::cli {
namespace {

double parse_percent(const std::string& text) {
  if (!text.ends_with('%')) throw InputError("'" + text + "' is not like 2%");
  return parse_number(text.substr(0, text.size() - 1)) / 100;
}

// Adds one variant's cases to the list, and returns their table.
std::string report_cases(const std::vector<ComparedCase>& cases, Document& list) {
  Strings headings = case_headings(cases.front().subject);
  headings.insert(headings.end(), {">first us", ">second us", ">ratio", ">99% interval", "the first is"});
  Table table(headings);
  for (const auto& [variant, subject, found, pairs] : cases) {
    Strings cells = case_cells(subject);
    cells.insert(cells.end(), {figure(found.medians[0]), figure(found.medians[1]), figure(found.ratio),
                               figure(found.low) + " to " + figure(found.high), name_of(found.result)});
    table.add(cells, found.result == Speed::faster   ? Ink::green
                     : found.result == Speed::slower ? Ink::red
                                                     : Ink::plain);
    list.push_back({{"variant", variant},
                    {"case", to_document(subject)},
                    {"first_us", rounded(found.medians[0])},
                    {"second_us", rounded(found.medians[1])},
                    {"ratio", rounded(found.ratio)},
                    {"low", rounded(found.low)},
                    {"high", rounded(found.high)},
                    {"pairs", pairs},
                    {"result", name_of(found.result)}});
  }
  return table.render(Output::palette());
}

class CompareCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.value({"--fail-if-slower", "PERCENT", "Exit with status 1 if a case is slower by more, as in 2%"},
                allowed_, parse_percent);
    counters_.declare(flags);
    options_.declare(flags);
    flags.operand("OTHER", other_, false);
  }

  Exit run(const Flags& /*flags*/) override {
    OneFile one(options_);
    LocalDevice& device = one.device();
    const CompareResult result = compare(one.submission(), rival(one), one.rules, device, one.console);
    one.rules.options.seed = result.seed;

    std::string text = Output::palette().paint(
                           Ink::bold, fmt::format("{} against {} on {}", name(0), name(1), device.facts().name)) +
                       "\n";
    Document list = Document::array();
    for (const std::string& variant : one.of_operator.variants) {
      std::vector<ComparedCase> cases = result.cases;
      std::erase_if(cases, [&](const ComparedCase& compared) { return compared.variant != variant; });
      if (cases.empty()) continue;
      text += (one.of_operator.variants.size() > 1 ? variant + "\n" : "") + report_cases(cases, list);
      if (!counters_.wanted) continue;
      const auto job = [&](std::size_t side) {
        return job_of_one_case(result.sides[side], one.rules, variant, cases.back().subject, device);
      };
      counters_.add({{"first", job(0)}, {"second", job(1)}}, one, text, list.back());
    }
    const std::string failure = printable(failure_of(result));
    one.console.clear();
    options_.output.print(text + (failure.empty() ? "" : failure + "\n"), {{"format", 1},
                                                                           {"first", printable(name(0))},
                                                                           {"second", printable(name(1))},
                                                                           {"seed", result.seed},
                                                                           {"cases", list},
                                                                           {"failure", failure}});
    if (result.rejection) return exit_for(result.rejection->status.verdict);
    return failure.empty() ? Exit::success : Exit::rejected;
  }

 private:
  std::string name(std::size_t side) const {
    return side == 0 ? options_.file : other_.empty() ? "the reference" : other_;
  }

  Submission rival(OneFile& one) const {
    if (other_.empty()) return reference_submission(one.rules.op(), one.device());
    const fs::path file = checked_file(other_);
    const Backend& backend = one.device().backend();
    if (language_of(file)->fit(file, backend) == Fit::none)
      throw InputError(fmt::format("{} is not judged on {}, as {} is", other_, backend.name, options_.file));
    return Submission::of(team_name(file.parent_path()), one.rules.op(),
                          gather_sources({file}, one.rules.contest->limits.source_size));
  }

  std::string failure_of(const CompareResult& result) const {
    if (const auto& rejection = result.rejection)
      return fmt::format("{}: {}: {}", name(rejection->side), name_of(rejection->status.verdict),
                         rejection->status.reason);
    if (result.cases.empty()) return "the two have no variant and case in common that this device can run";
    if (result.worst_slowdown() <= 1 + allowed_) return "";
    return fmt::format("the first is slower by up to {:.1f}%, which is more than {:g}%",
                       100 * (result.worst_slowdown() - 1), 100 * allowed_);
  }

  OneFileOptions options_;
  CounterOptions counters_;
  std::string other_;
  double allowed_ = INFINITY;
};

}  // namespace

CommandEntry compare_command() {
  return {"compare", "Time a file against another, or against the reference, in alternation on the same inputs",
          "opjudge compare new/topk_pair.cu old/topk_pair.cu --fail-if-slower 2%",
          std::make_shared<CompareCommand>()};
}

}  // namespace opjudge::cli
