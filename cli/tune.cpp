// opjudge tune: judges every combination of macro values, and ranks them.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/single.hpp"
#include "harness/batch/parallel.hpp"

namespace opjudge::cli {
namespace {

constexpr std::size_t most_points = 1024;

struct Point {
  Extras extras;
  Compiled compiled;
  Ruling ruling;
  double time_us = INFINITY;  // the geometric mean over the ranked cases
  double noise = 0;
  int registers = 0;  // the most of any kernel
  int spills = 0;     // over all kernels
};

std::vector<Point> points_of(const Strings& macros, const Sources& sources) {
  if (macros.empty()) throw InputError("tune needs at least one -D NAME=a,b,c");
  std::vector<Point> points(1);
  for (const std::string& macro : macros) {
    const auto [name, values] = parse_macro(macro);
    const bool used =
        contains(sources.text, name) || std::ranges::any_of(sources.headers, [&name = name](const auto& header) {
          return contains(header.second, name);
        });
    if (!used && sources.refusal.empty())
      throw InputError(fmt::format("-D: {} never mentions {}", sources.name, name));
    if (points[0].extras.macros.contains(name))
      throw InputError("-D: " + name + " is given twice; put commas between its values");
    std::vector<Point> more;
    for (const Point& point : points) {
      for (const std::string& value : split(values, ',')) more.emplace_back(point).extras.macros[name] = value;
    }
    if (more.empty() || more.size() > most_points)
      throw InputError(fmt::format("-D: with {} there are {} combinations, and there may be 1 to {}", name,
                                   more.size(), most_points));
    points = std::move(more);
  }
  return points;
}

void take_result(Point& point, const Entry& entry) {
  point.ruling = entry.ruling;
  for (const KernelResources& kernel : point.compiled.kernels) {
    point.registers = std::max(point.registers, kernel.registers);
    point.spills += kernel.spill_stores;
  }
  double logs = 0;
  double variance = 0;
  double count = 0;
  for (const VariantResult& variant : entry.variants) {
    for (const CaseResult& result : variant.cases)
      logs += std::log(result.time_us), variance += result.noise * result.noise, ++count;
  }
  if (entry.ruling.accepted()) point.time_us = std::exp(logs / count), point.noise = std::sqrt(variance) / count;
}

void print_points(const std::vector<Point>& points, const Output& output) {
  const bool kernels = std::ranges::any_of(points, [](const Point& point) { return point.registers > 0; });
  Strings headings{">rank"};
  for (const auto& [name, value] : points[0].extras.macros) headings.push_back(">" + name);
  headings.insert(headings.end(), {">time us", ">noise", ">of best"});
  if (kernels) headings.insert(headings.end(), {">registers", ">spill bytes"});
  Table table(headings);
  std::string rejected;
  Document document{{"format", 1}, {"points", Document::array()}};
  for (const Point& point : points) {
    Document& row = document["points"].emplace_back(Document{{"macros", point.extras.macros},
                                                             {"verdict", name_of(point.ruling.verdict)},
                                                             {"reason", point.ruling.reason}});
    Strings cells{std::to_string(document["points"].size())};
    std::string flags;
    for (const auto& [name, value] : point.extras.macros)
      cells.push_back(value), flags += fmt::format(" {}={}", name, value);
    if (!point.ruling.accepted()) {
      rejected +=
          printable(fmt::format(" {}: {}: {}", flags, name_of(point.ruling.verdict), point.ruling.reason)) + "\n";
      continue;
    }
    row.update({{"time_us", rounded(point.time_us)},
                {"noise", rounded(point.noise)},
                {"registers", point.registers},
                {"spill_bytes", point.spills}});
    cells.insert(cells.end(), {figure(point.time_us), fmt::format("{:.1f}%", 100 * point.noise),
                               figure(point.time_us / points[0].time_us) + "x"});
    if (kernels) cells.insert(cells.end(), {std::to_string(point.registers), std::to_string(point.spills)});
    table.add(cells, &point == points.data() ? Ink::green : Ink::plain);
  }
  output.print((points[0].ruling.accepted() ? table.render(palette_for(STDOUT_FILENO)) : "") + rejected, document);
}

Exit tune(const Arguments& arguments) {
  const Output output(arguments);
  OneFile one(arguments);
  const Contender contender = one.contender();
  std::vector<Point> points = points_of(arguments.macros, contender.sources);
  const std::vector<ListedCase> unranked = one.event.unranked;
  Judge& judge = one.judge();
  one.event.unranked = unranked;  // --case chooses what is timed, and a winner must still be right
  judge.parts_of(*one.event.op);
  const auto total = static_cast<double>(points.size());
  in_parallel(
      points.size(),
      [&](std::size_t i) {
        points[i].compiled =
            compile_submission(contender.sources, one.event, judge.toolchain(), one.contest.limits,
                               one.contest.forbidden_to(contender.team, one.event), points[i].extras);
      },
      [&](std::size_t done) { one.console.progress(static_cast<double>(done) / total, "compiling"); });
  for (const auto& [name, value] : points[0].extras.macros) {
    if (std::ranges::any_of(points, [&name = name](const Point& point) {
          return contains(point.compiled.log, name + "\" redefined") ||
                 contains(point.compiled.log, name + "' redefined");
        }))
      throw InputError(
          fmt::format("-D: {} defines {} itself; put #ifndef {} around that", contender.sources.name, name, name));
  }

  if (!arguments.direct) judge.require_sharing();
  if (one.settings.seed.empty()) one.settings.seed = fresh_seed();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto listener = [&](const Progress& progress) {
      one.console.progress((static_cast<double>(i) + progress.fraction) / total, progress.label);
    };
    take_result(
        points[i],
        judge.judge(contender.team, one.event, points[i].compiled, one.contest, one.settings, listener).entry);
  }
  std::ranges::stable_sort(points, {}, &Point::time_us);
  one.console.clear();
  print_points(points, output);
  return exit_for(points[0].ruling.verdict);
}

}  // namespace

Command tune_command() {
  return {.name = "tune",
          .summary = "Judge every combination of macro values, and rank them",
          .example = "opjudge tune sincos.cu -D THREADS=256,512,1024 -D PER_THREAD=4,16 --case n=393216",
          .operand = "FILE",
          .flags = one_file_flags({}),
          .run = tune};
}

}  // namespace opjudge::cli
