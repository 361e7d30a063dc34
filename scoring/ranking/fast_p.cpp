// KernelBench's scores: fast_p for each team, and pass@k across a run's samples.
#include "scoring/ranking/fast_p.hpp"

#include <fmt/format.h>

#include <set>

namespace opjudge {
namespace {

constexpr std::array speedups{0, 1, 2};  // the values of p

// One variant of one problem.
struct ProblemResults {
  std::map<std::string, double> speedup_of_accepted;  // by team
  std::set<std::string> not_judged;                   // teams whose verdict says nothing about their entry

  bool is_faster(const std::string& team, int speedup) const {
    const auto found = speedup_of_accepted.find(team);
    return found != speedup_of_accepted.end() && (speedup == 0 || found->second > speedup);
  }
};

// Empty for a problem that cannot be judged.
std::optional<ProblemResults> results_on(const Board& board) {
  ProblemResults results;
  for (const Placing& placing : board.ranking) results.speedup_of_accepted[placing.team] = placing.speedup;
  for (const Rejection& rejection : board.unranked) {
    if (rejection.team == reference_team && rejection.status.verdict == Verdict::skipped) return std::nullopt;
    if (!is_result(rejection.status.verdict)) results.not_judged.insert(rejection.team);
  }
  return results;
}

std::vector<ProblemResults> problems_that_count(const Standings& standings, const std::vector<Board>& boards,
                                                const RankingRules& rules) {
  std::vector<ProblemResults> problems;
  std::set<std::string> levels;
  std::map<std::string, std::size_t> boards_of;  // by operator
  for (const Board& board : boards) {
    const RankedOperator* ranked = rules.find(board.operator_name);
    const bool is_here = board.backend == standings.backend && board.device == standings.device && !board.outdated;
    if (!is_here || ranked == nullptr || !ranked->counts_in_fast_p) continue;
    levels.insert(ranked->level);
    ++boards_of[ranked->name];
    if (std::optional<ProblemResults> results = results_on(board)) problems.push_back(std::move(*results));
  }
  for (const RankedOperator& ranked : rules.operators) {
    if (!ranked.counts_in_fast_p || !levels.contains(ranked.level)) continue;
    const std::size_t with_no_entry = ranked.variants - std::min(ranked.variants, boards_of[ranked.name]);
    problems.resize(problems.size() + with_no_entry);
  }
  return problems;
}

// The chance that k of the samples, drawn without replacement, hold a right one.
double pass_at_k(std::size_t samples, std::size_t right, std::size_t k) {
  if (samples - right < k) return 1;
  double all_wrong = 1;
  for (std::size_t i = 0; i < k; ++i)
    all_wrong *= static_cast<double>(samples - right - i) / static_cast<double>(samples - i);
  return 1 - all_wrong;
}

struct SampleCounts {
  std::size_t judged = 0;
  std::array<std::size_t, speedups.size()> faster{};
};

std::vector<SampleCounts> count_samples(const Strings& samples, const std::vector<ProblemResults>& problems) {
  std::vector<SampleCounts> all;
  for (const ProblemResults& problem : problems) {
    SampleCounts counts;
    for (const std::string& sample : samples) {
      if (problem.not_judged.contains(sample)) continue;
      ++counts.judged;
      for (std::size_t p = 0; p < speedups.size(); ++p)
        counts.faster[p] += problem.is_faster(sample, speedups[p]) ? 1U : 0U;
    }
    if (counts.judged > 0) all.push_back(counts);
  }
  return all;
}

std::vector<std::pair<std::string, double>> summarize_samples(const std::vector<SampleCounts>& problems) {
  if (problems.empty()) return {};
  std::vector<std::pair<std::string, double>> summary;
  const auto add_mean = [&](const std::string& name, const auto& figure_of) {
    double total = 0;
    for (const SampleCounts& counts : problems) total += figure_of(counts);
    summary.emplace_back(name, total / static_cast<double>(problems.size()));
  };
  for (std::size_t k = 1; k <= std::ranges::min(problems, {}, &SampleCounts::judged).judged; ++k)
    add_mean(fmt::format("pass@{}", k),
             [&](const SampleCounts& one) { return pass_at_k(one.judged, one.faster[0], k); });
  for (std::size_t p = 0; p < speedups.size(); ++p) {
    add_mean(fmt::format("fast_{}", p),
             [&](const SampleCounts& one) { return pass_at_k(one.judged, one.faster[p], 1); });
    add_mean(fmt::format("best_fast_{}", p),
             [&](const SampleCounts& one) { return one.faster[p] > 0 ? 1.0 : 0.0; });
  }
  return summary;
}

}  // namespace

void add_fast_p(Standings& standings, const std::vector<Board>& boards, const RankingRules& rules) {
  const std::vector<ProblemResults> problems = problems_that_count(standings, boards, rules);
  if (problems.empty()) return;
  Strings samples;
  for (Placing& placing : standings.ranking) {
    if (placing.team == reference_team) continue;
    if (placing.team.starts_with("sample_")) samples.push_back(placing.team);
    for (const int speedup : speedups) {
      const auto faster = std::ranges::count_if(
          problems, [&](const ProblemResults& problem) { return problem.is_faster(placing.team, speedup); });
      placing.fast_p.push_back(static_cast<double>(faster) / static_cast<double>(problems.size()));
    }
  }
  standings.of_samples = summarize_samples(count_samples(samples, problems));
}

}  // namespace opjudge
