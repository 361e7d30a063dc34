// opjudge tune: judges every combination of macro values, and ranks them.
#include "harness/inspect/tune.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/one_file.hpp"

namespace opjudge::cli {
namespace {

void print_points(const std::vector<TunedPoint>& points, const Output& output) {
  const bool kernels = std::ranges::any_of(points, [](const TunedPoint& point) { return point.registers > 0; });
  Strings headings{">rank"};
  for (const auto& [name, value] : points[0].macros) headings.push_back(">" + name);
  headings.insert(headings.end(), {">time us", ">noise", ">of best"});
  if (kernels) headings.insert(headings.end(), {">registers", ">spill bytes"});
  Table table(headings);
  std::string rejected;
  Document document{{"format", 1}, {"points", Document::array()}};
  for (const TunedPoint& point : points) {
    Document& row = document["points"].emplace_back(Document{
        {"macros", point.macros}, {"verdict", name_of(point.status.verdict)}, {"reason", point.status.reason}});
    Strings cells{std::to_string(document["points"].size())};
    std::string flags;
    for (const auto& [name, value] : point.macros) {
      cells.push_back(value);
      flags += fmt::format(" {}={}", name, value);
    }
    if (!point.status.accepted()) {
      rejected +=
          printable(fmt::format(" {}: {}: {}", flags, name_of(point.status.verdict), point.status.reason)) + "\n";
      continue;
    }
    row.update({{"time_us", rounded(point.time_us)},
                {"noise", rounded(point.noise)},
                {"registers", point.registers},
                {"spill_bytes", point.spill_bytes}});
    cells.insert(cells.end(),
                 {figure(point.time_us), share_text(point.noise), figure(point.time_us / points[0].time_us) + "x"});
    if (kernels) cells.insert(cells.end(), {std::to_string(point.registers), std::to_string(point.spill_bytes)});
    table.add(cells, &point == points.data() ? Ink::green : Ink::plain);
  }
  output.print((points[0].status.accepted() ? table.render(Output::palette()) : "") + rejected, document);
}

class TuneCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    options_.declare(flags);
    flags.require("-D");
  }

  Exit run(const Flags& /*flags*/) override {
    OneFile one(options_);
    const Submission submission = one.submission();
    std::vector<TunedPoint> points = combinations(options_.macros, submission.sources);
    const OperatorRules whole = one.of_operator;
    LocalDevice& device = one.device();
    one.of_operator.unranked = whole.unranked;  // --case chooses what is timed, and a winner must still be right
    points = tune(submission, std::move(points), one.rules, device, one.console);
    one.console.clear();
    print_points(points, options_.output);
    return exit_for(points[0].status.verdict);
  }

 private:
  OneFileOptions options_;
};

}  // namespace

CommandEntry tune_command() {
  return {"tune", "Judge every combination of macro values, and rank them",
          "opjudge tune sincos.cu -D THREADS=256,512,1024 -D PER_THREAD=4,16 --case n=393216",
          std::make_shared<TuneCommand>()};
}

}  // namespace opjudge::cli
