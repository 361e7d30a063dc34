// Times short cases in several runners.
#include "harness/judge/short_cases.hpp"

#include "base/sha256.hpp"

namespace opjudge {
namespace {

constexpr std::size_t fewest_runners = 5;
constexpr std::size_t most_runners = 15;
constexpr Seconds patience{20};  // no runner starts later, so that stalling in each cannot hold the device for long

using RunsOfCase = std::vector<CaseResult>;

// Now and then a runner is much slower than the others. So a median that is far above the next faster time may be a
// slow one's.
bool have_enough_runners(const std::vector<RunsOfCase>& runs) {
  const std::size_t runners = runs.front().size();
  if (runners < fewest_runners || runners % 2 == 0) return false;
  double ratios = 0;
  for (RunsOfCase of_case : runs) {
    std::ranges::sort(of_case, {}, &CaseResult::time_us);
    ratios += of_case[runners / 2].time_us / of_case[runners / 2 - 1].time_us;
  }
  return runners >= most_runners || ratios / static_cast<double>(runs.size()) <= 1.02;
}

// No runner may meet inputs that an earlier one has seen, and could have left the answers to.
std::string seed_of_runner(const std::string& first_seed, std::size_t runner) {
  return sha256_of_parts({first_seed, std::to_string(runner)}).substr(0, 32);
}

// The other runners' warnings differ in their figures alone, so a doubt that is known brings none.
void add_doubts(VariantResult& all, const VariantResult& one) {
  const std::size_t known = all.doubts.size();
  for (const std::string& doubt : one.doubts) {
    if (!contains(all.doubts, doubt)) all.doubts.push_back(doubt);
  }
  if (all.doubts.size() > known) all.warnings.insert(all.warnings.end(), one.warnings.begin(), one.warnings.end());
}

}  // namespace

VariantResult time_short_cases_again(VariantResult first, Job job, Microseconds short_time, const TimeSource& time,
                                     const std::function<VariantResult(const Job&)>& sweep) {
  std::vector<CaseResult*> short_cases;
  job.drop_unranked_cases();
  job.ranked.clear();
  job.dump_first = false;
  for (CaseResult& result : first.cases) {
    if (result.time_us >= short_time.count()) continue;
    short_cases.push_back(&result);
    job.ranked.push_back(result.subject);
  }
  if (short_cases.empty() || 3 * short_cases.size() < first.cases.size()) return first;

  const std::string first_seed = job.seed;
  std::vector<RunsOfCase> runs(short_cases.size());
  for (std::size_t i = 0; i < runs.size(); ++i) runs[i].push_back(*short_cases[i]);
  const Clock::time_point start = time.now();
  while (!have_enough_runners(runs) && time.now() - start < patience) {
    job.seed = seed_of_runner(first_seed, runs.front().size());
    VariantResult again = sweep(job);
    first.checked.calls += again.checked.calls;
    if (again.status.verdict == Verdict::skipped) break;  // a problem's short cases alone may not be checkable
    if (!again.status.accepted()) {
      again.seed = job.seed;
      again.checked = first.checked;
      return again;
    }
    add_doubts(first, again);
    for (std::size_t i = 0; i < runs.size(); ++i) runs[i].push_back(again.cases.at(i));
  }
  for (std::size_t i = 0; i < runs.size(); ++i) *short_cases[i] = median_run(runs[i]);
  return first;
}

}  // namespace opjudge
