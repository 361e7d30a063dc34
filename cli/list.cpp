// opjudge list: the operators and back ends, or one operator in full.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "scoring/text_report.hpp"

namespace opjudge::cli {
namespace {

void list_everything(const Arguments& arguments, const Contest& contest, const Output& output) {
  Document document{{"operators", Document::array()}, {"backends", Document::array()}};
  Table operators({"operator", "variants", "task"});
  for (const Event& event : contest.events) {
    const Operator& op = *event.op;
    operators.add({op.name, join(event.variants, " "), op.summary});
    document["operators"].push_back({{"operator", op.name}, {"variants", event.variants}, {"summary", op.summary}});
  }
  Table backends({"back end", "usable", "device"});
  const int device = chosen_device(arguments);
  for (const std::string& backend : chosen_backends(arguments, contest)) {
    try {
      const Judge judge(backend, device);
      backends.add({backend, "yes", judge.facts().name});
      document["backends"].push_back({{"backend", backend}, {"usable", true}, {"device", judge.facts().name}});
    } catch (const Unavailable& cause) {
      const std::string message = cause.what();
      const std::string reason = printable(message.substr(message.find(": ") + 2));
      backends.add({backend, "no", reason}, Ink::dim);
      document["backends"].push_back({{"backend", backend}, {"usable", false}, {"reason", reason}});
    }
  }
  const Palette palette = palette_for(STDOUT_FILENO);
  output.print(operators.render(palette) + "\n" + backends.render(palette), document);
}

void describe(const Event& event, const Strings& backends, const std::string& contest_name, const Output& output) {
  const Operator& op = *event.op;
  Document document{{"operator", op.name},        {"summary", op.summary},     {"statement", op.statement},
                    {"interface", op.interface},  {"unit", op.unit},           {"variants", event.variants},
                    {"datasets", event.datasets}, {"cases", Document::array()}};
  Strings headings = case_headings(event.ranked.at(0).subject);
  headings.emplace_back("only for");
  Table cases(headings);
  for (const ListedCase& listed : event.ranked) {
    if (!listed.backends.empty() && std::ranges::find_first_of(listed.backends, backends) == listed.backends.end())
      continue;
    Strings cells = case_cells(listed.subject);
    cells.emplace_back(trim(join(listed.backends, " ") + " " + join(listed.variants, " ")));
    cases.add(cells);
    Document& row = document["cases"].emplace_back(to_document(listed.subject));
    row["backends"] = listed.backends.empty() ? backends : listed.backends;
    row["variants"] = listed.variants.empty() ? event.variants : listed.variants;
  }
  const Palette palette = palette_for(STDOUT_FILENO);
  output.print(
      fmt::format("{}\n\n{}\n\n{}\n\nVariants: {}\nDatasets: {}\n\nRanked cases of '{}', in {}:\n{}",
                  palette.paint(Ink::bold, op.name + ": " + op.summary), printable(trim(op.statement), true),
                  printable(trim(op.interface), true), join(event.variants), join(event.datasets), contest_name,
                  printable(op.unit), cases.render(palette)),
      document);
}

Exit list(const Arguments& arguments) {
  const Output output(arguments);
  Catalogue catalogue;
  const Contest contest = chosen_contest(arguments, catalogue, "contest");
  if (arguments.operand.empty()) {
    list_everything(arguments, contest, output);
    return Exit::success;
  }
  Arguments named = arguments;
  named.operators = {catalogue.at(arguments.operand).name};
  describe(*chosen_events(named, catalogue, contest).at(0), chosen_backends(arguments, contest), contest.name,
           output);
  return Exit::success;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "Show the operators and back ends, or one operator's statement, interface and cases",
          .example = "opjudge list topk_pair --suite quick",
          .operand = "OPERATOR",
          .operand_required = false,
          .flags = {"--contest", "--suite", "--backend", "--device", "--operators", "--format"},
          .run = list};
}

}  // namespace opjudge::cli
