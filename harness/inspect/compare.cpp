// Two submissions in alternation on the same inputs.
#include "harness/inspect/compare.hpp"

namespace opjudge {

double CompareResult::worst_slowdown() const {
  double worst = 0;
  for (const ComparedCase& compared : cases) {
    if (compared.comparison.result == Speed::slower) worst = std::max(worst, compared.comparison.ratio);
  }
  return worst;
}

CompareResult compare(Submission first, Submission second, Rules rules, Device& device, Observer& observer) {
  CompareResult result{{std::move(first), std::move(second)}};
  for (Submission& side : result.sides) side.program = build_and_report(side, rules, device, observer);
  rules.options.rival = std::make_shared<const Submission>(result.sides[1]);
  const JudgeResult judged = judge(result.sides[0], rules, device, observer);
  result.seed = judged.entry.seed;
  for (const auto& [variant, paired] : judged.paired) {
    for (std::size_t side = 0; side < 2 && !result.rejection; ++side) {
      if (paired.statuses[side].failed()) result.rejection = {side, paired.statuses[side]};
    }
    for (const auto& [subject, times] : paired.cases)
      result.cases.push_back({variant, subject, compare_times(times), times[0].size()});
  }
  return result;
}

}  // namespace opjudge
