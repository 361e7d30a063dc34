// Tells which scores differ by more than the noise between runs.
#include "scoring/ranking/ties.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/statistics.hpp"

namespace opjudge {
namespace {

constexpr double least_margin = 0.005;  // cards of one model differ by more
constexpr double narrow_margin = 0.01;

// In standard errors. The best and the worst of n equal entries are further apart in about one board of 200. The
// second term is Student's correction, for a spread that is known from few runs.
double critical_value(std::size_t entries, double degrees_of_freedom) {
  const double normal = 2.3 + 0.7 * std::log(static_cast<double>(entries));
  return normal + (normal * normal * normal + normal) / (4 * degrees_of_freedom);
}

double tie_margin(std::span<const MeasuredScore> ahead, double rounds) {
  double variance = 0;
  double degrees_of_freedom = 0;
  double limit = least_margin;
  for (const MeasuredScore& one : ahead) {
    variance += one.spread * one.spread / static_cast<double>(ahead.size());
    degrees_of_freedom += std::max(one.rounds - 1, 2.0);
    limit = std::max(limit, one.margin_limit);
  }
  const double standard_error = std::sqrt(variance * (1 / ahead.front().rounds + 1 / rounds));
  return std::clamp(critical_value(ahead.size() + 1, degrees_of_freedom) * standard_error, least_margin, limit);
}

}  // namespace

double trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t trimmed = std::min(values.size() / 3, std::max<std::size_t>(2, values.size() / 6));
  return geometric_mean(std::span(values).subspan(trimmed, values.size() - 2 * trimmed));
}

MeasuredScore score_over_rounds(const std::vector<double>& scores) {
  const double mean = trimmed_mean(scores);
  const auto rounds = static_cast<double>(scores.size());
  double squares = 0;
  for (const double score : scores) squares += std::pow(std::log(score / mean), 2);
  return {mean, std::sqrt(squares / std::max(rounds - 1, 1.0)), rounds};
}

double margin_limit_for(double spread) { return std::min(10 * spread, widest_margin); }

std::vector<Tie> find_ties(const std::vector<MeasuredScore>& scores) {
  std::vector<Tie> ties(scores.size());
  for (std::size_t i = 1; i < scores.size(); ++i) {
    const std::size_t leader = ties[i - 1].leader;
    const double margin = tie_margin(std::span(scores).subspan(leader, i - leader), scores[i].rounds);
    const auto trails = [&](std::size_t ahead, std::size_t behind, double by) {
      return scores[ahead].score > scores[behind].score * std::exp(by);
    };
    if (!trails(leader, i, margin)) {
      ties[i] = {leader, margin};
      continue;
    }
    // A wide margin may end between two that nothing tells apart. The next rank then begins at the gap before them.
    std::size_t first = i;
    while (first > leader && !trails(first - 1, first, margin / 10)) --first;
    if (first > leader) i = first;
    ties[i] = {i};
  }
  return ties;
}

bool are_settled(std::vector<MeasuredScore> scores) {
  std::ranges::sort(scores, std::greater(), &MeasuredScore::score);
  return std::ranges::all_of(find_ties(scores), [](const Tie& tie) { return tie.margin <= narrow_margin; });
}

}  // namespace opjudge
