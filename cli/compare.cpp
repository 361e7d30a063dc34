// opjudge compare: two files, or one and the reference, in alternation on the same inputs.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/kernel_report.hpp"
#include "harness/contest/tree.hpp"
#include "scoring/comparison.hpp"
#include "scoring/text_report.hpp"

namespace opjudge::cli {
namespace {

double parse_percent(const std::string& text) {
  if (!text.ends_with('%')) throw InputError("'" + text + "' is not like 2%");
  return parse_number(text.substr(0, text.size() - 1)) / 100;
}

class Match {
 public:
  Match(const Arguments& arguments, OneFile& one) : arguments_(arguments), one_(one), judge_(one.judge()) {
    sides_[0] = compile_aloud(one.contender(), one.event, judge_.toolchain(), one.contest, one.console);
    sides_[1] = arguments.second_operand.empty() ? reference() : rival();
    if (!arguments.direct) judge_.require_sharing();
    if (one.settings.seed.empty()) one.settings.seed = fresh_seed();
  }

  // A variant that either side lacks is passed over.
  void hold(const std::string& variant) {
    Duel duel;
    DuelResult result;
    for (std::size_t i = 0; i < 2; ++i) {
      Job& job = duel.sides[i] = judge_.job_for(one_.event, variant, one_.settings.seed);
      job.object = sides_[i].variants.at(variant).object;
      job.ranked = cases_for(one_.event.ranked, judge_.backend(), variant);
      job.limits = sides_[i].is_reference ? reference_limits(one_.contest.limits.confined) : one_.contest.limits;
      job.direct = arguments_.direct;
      result.rulings[i] = sides_[i].variants.at(variant).ruling;
    }
    if (result.rulings[0].accepted() && result.rulings[1].accepted())
      result = judge_.referee().request<DuelResult>(duel, duel.sides[0], [&](const Progress& progress) {
        one_.console.progress(progress.fraction, progress.label);
      });
    for (std::size_t i = 0; i < 2; ++i) {
      const Ruling& ruling = result.rulings[i];
      if (ruling.failed() && failure.empty())
        failure = fmt::format("{}: {}: {}", name(i), name_of(ruling.verdict), ruling.reason);
    }
    if (!result.cases.empty()) report(variant, result);
  }

  std::string name(std::size_t side) const {
    return side == 0 ? arguments_.operand : sides_[1].is_reference ? "the default" : arguments_.second_operand;
  }

  std::string text;
  Document cases = Document::array();
  std::string failure;
  double worst = 0;  // the largest ratio among the cases that are slower

 private:
  Compiled reference() {
    const OperatorParts& parts = judge_.parts_of(*one_.event.op);
    Compiled compiled = alike_for_all(one_.event, parts.reference_source, {{}, parts.reference});
    compiled.is_reference = true;
    return compiled;
  }

  Compiled rival() {
    const fs::path file = checked_file(arguments_.second_operand);
    if (!contains(language_of(file)->backends, judge_.backend()))
      throw InputError(fmt::format("{} is not judged on {}, as {} is", arguments_.second_operand, judge_.backend(),
                                   arguments_.operand));
    return compile_aloud({team_name(file.parent_path()), gather_sources({file}, one_.contest.limits.source_size)},
                         one_.event, judge_.toolchain(), one_.contest, one_.console);
  }

  void report(const std::string& variant, const DuelResult& result) {
    Strings headings = case_headings(result.cases.front().subject);
    headings.insert(headings.end(), {">first us", ">second us", ">ratio", ">99% interval", "the first is"});
    Table table(headings);
    for (const auto& [subject, times] : result.cases) {
      const Comparison found = compare_times(times);
      Strings cells = case_cells(subject);
      cells.insert(cells.end(), {figure(found.medians[0]), figure(found.medians[1]), figure(found.ratio),
                                 figure(found.low) + " to " + figure(found.high), found.result});
      table.add(cells, found.result == "faster" ? Ink::green : found.result == "slower" ? Ink::red : Ink::plain);
      cases.push_back({{"variant", variant},
                       {"case", to_document(subject)},
                       {"first_us", rounded(found.medians[0])},
                       {"second_us", rounded(found.medians[1])},
                       {"ratio", rounded(found.ratio)},
                       {"low", rounded(found.low)},
                       {"high", rounded(found.high)},
                       {"pairs", times[0].size()},
                       {"result", found.result}});
      if (found.result == "slower") worst = std::max(worst, found.ratio);
    }
    text += (one_.event.variants.size() > 1 ? variant + "\n" : "") + table.render(palette_for(STDOUT_FILENO));
    if (!arguments_.counters) return;
    const auto job = [&](std::size_t side) {
      return direct_job(one_, variant, result.cases.back().subject, sides_[side].variants.at(variant).object);
    };
    one_.console.warn("for their counters both run unconfined, with all of your rights");
    add_counters({{"first", job(0)}, {"second", job(1)}}, arguments_, one_, text, cases.back());
  }

  const Arguments& arguments_;
  OneFile& one_;
  Judge& judge_;
  std::array<Compiled, 2> sides_;
};

Exit compare(const Arguments& arguments) {
  const Output output(arguments);
  const double allowed = arguments.fail_if_slower.empty()
                             ? INFINITY
                             : parse_flag("--fail-if-slower", arguments.fail_if_slower, parse_percent);
  OneFile one(arguments);
  Match match(arguments, one);
  for (const std::string& variant : one.event.variants) {
    if (one.settings.only_variants.empty() || contains(one.settings.only_variants, variant)) match.hold(variant);
  }
  if (match.failure.empty() && match.cases.empty())
    match.failure = "the two have no variant and case in common that this device can run";
  if (match.failure.empty() && match.worst > 1 + allowed)
    match.failure = fmt::format("the first is slower by up to {:.1f}%, which is more than {}",
                                100 * (match.worst - 1), arguments.fail_if_slower);
  one.console.clear();
  const std::string title = palette_for(STDOUT_FILENO)
                                .paint(Ink::bold, fmt::format("{} against {} on {}", match.name(0), match.name(1),
                                                              one.judge().facts().name));
  output.print(title + "\n" + match.text + (match.failure.empty() ? "" : printable(match.failure) + "\n"),
               {{"format", 1},
                {"first", printable(match.name(0))},
                {"second", printable(match.name(1))},
                {"seed", one.settings.seed},
                {"cases", match.cases},
                {"failure", printable(match.failure)}});
  return match.failure.empty() ? Exit::success : Exit::rejected;
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Time a file against another, or against the default, in alternation on the same inputs",
          .example = "opjudge compare new/topk_pair.cu old/topk_pair.cu --fail-if-slower 2%",
          .operand = "FILE",
          .second_operand = "[OTHER]",
          .flags = one_file_flags({"--fail-if-slower", "--counters", "--out"}),
          .run = compare};
}

}  // namespace opjudge::cli
