// Leaderboards from entries.
#include "scoring/ranking/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

namespace opjudge {
namespace {

struct Competitor {
  const Entry* entry;
  const VariantResult* result;
};

double median_of_known(std::vector<double> values) {
  std::erase(values, 0.0);
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

CaseBaseline baseline_for(std::size_t index, const std::vector<Competitor>& accepted, const RankingRules& rules) {
  std::vector<double> floors;
  std::vector<double> references;
  const CaseResult* reference = nullptr;
  double best = INFINITY;
  double best_of_all = INFINITY;
  for (const auto& [entry, variant] : accepted) {
    const CaseResult& result = variant->cases[index];
    floors.push_back(result.floor_us);
    references.push_back(result.reference_us);
    if (entry->team == reference_team) reference = &result;
    if (result.time_us < best && rules.competes(entry->team)) best = result.time_us;
    best_of_all = std::min(best_of_all, result.time_us);
  }
  if (std::isinf(best)) best = best_of_all;
  const CaseResult& any = accepted.front().result->cases[index];
  const double work = any.throughput * any.time_us;
  if (reference != nullptr) return {any.subject, work, reference->floor_us, reference->time_us, best};
  return {any.subject, work, median_of_known(floors), median_of_known(references), best};
}

Placing place(const Competitor& competitor, const std::vector<CaseBaseline>& baselines, Points points) {
  // Sums of logarithms. An unknown baseline adds minus infinity, which makes its mean zero.
  double throughput = 0;
  double speedup = 0;
  double score = 0;
  double variance = 0;
  std::vector<double> times;
  for (std::size_t i = 0; i < baselines.size(); ++i) {
    const CaseResult& result = competitor.result->cases[i];
    const CaseBaseline& baseline = baselines[i];
    // Where the reference has no time, the floor still orders the teams rightly.
    const bool by_reference = points == Points::reference && baseline.reference > 0;
    const double par = points == Points::best ? baseline.best : by_reference ? baseline.reference : baseline.floor;
    throughput += std::log(result.throughput);
    speedup += std::log(baseline.reference / result.time_us);
    score += std::log(100 * par / result.time_us);
    times.push_back(result.time_us);
    variance += result.noise * result.noise;
  }
  const auto count = static_cast<double>(baselines.size());
  return {std::nullopt,
          competitor.entry->team,
          std::exp(throughput / count),
          std::exp(speedup / count),
          std::exp(score / count),
          std::sqrt(variance) / count,
          competitor.entry->marks,
          std::move(times),
          {},
          competitor.entry->language};
}

double seconds_of(const std::vector<double>& times_us, const std::string& method) {
  double total = 0;
  for (const double time : times_us) total += method == "geom" ? std::log(time) : time;
  const double mean = total / static_cast<double>(times_us.size());
  return 1e-6 * (method == "last" ? times_us.back() : method == "geom" ? std::exp(mean) : mean);
}

// A team shares the rank of the team that leads it, if the noise cannot tell the two apart. A team's own noise
// counts for at most 5%, so that being erratic buys no rank.
void assign_ranks(std::vector<Placing>& ranking, const RankingRules& rules) {
  constexpr double most_noise = 0.05;
  std::ranges::sort(ranking, [](const Placing& a, const Placing& b) {
    return std::tie(b.points, a.team) < std::tie(a.points, b.team);
  });
  const Placing* leader = nullptr;
  int position = 0;
  for (Placing& placing : ranking) {
    if (!rules.competes(placing.team)) continue;
    ++position;
    const bool tied = leader != nullptr && leader->points - placing.points <=
                                               leader->points * std::hypot(std::min(leader->noise, most_noise),
                                                                           std::min(placing.noise, most_noise));
    placing.rank = tied ? leader->rank : position;
    if (!tied) leader = &placing;
  }
}

bool same_cases(const VariantResult& a, const VariantResult& b) {
  return std::ranges::equal(a.cases, b.cases, {}, &CaseResult::subject, &CaseResult::subject);
}

// `ranking` is still in the order of `accepted`.
void mark_twins(const std::vector<Competitor>& accepted, std::vector<Placing>& ranking) {
  std::map<std::string_view, std::vector<std::size_t>> alike;
  for (std::size_t i = 0; i < accepted.size(); ++i) {
    const Entry& entry = *accepted[i].entry;
    if (entry.marks.empty() && entry.team != reference_team)
      alike[entry.source.likeness.empty() ? entry.source.sha256 : entry.source.likeness].push_back(i);
  }
  for (const auto& [likeness, twins] : alike) {
    for (std::size_t i = 0; !likeness.empty() && twins.size() > 1 && i < twins.size(); ++i) {
      const std::string more = twins.size() > 2 ? fmt::format(" and {} more", twins.size() - 2) : "";
      ranking[twins[i]].marks.push_back("identical to " + ranking[twins[i == 0 ? 1 : 0]].team + more);
    }
  }
}

Board make_board(std::vector<Competitor> field, const RankingRules& rules) {
  std::ranges::sort(field, {},
                    [](const Competitor& c) { return std::pair(c.entry->team != reference_team, c.entry->team); });
  const Entry& any = *field.front().entry;
  Board board{any.operator_name, field.front().result->variant, any.backend, any.device, any.unit, any.rules};
  std::vector<Competitor> accepted;
  for (const Competitor& competitor : field) {
    const VariantResult& result = *competitor.result;
    board.outdated |= rules.have_changed_since(*competitor.entry);
    if (const Disqualification* ban = rules.disqualification_of(competitor.entry->team)) {
      board.unranked.push_back({competitor.entry->team, {Verdict::rule_violation, "Disqualified: " + ban->reason}});
    } else if (!result.ruling.accepted()) {
      board.unranked.push_back({competitor.entry->team, result.ruling, competitor.entry->seed_of(result)});
    } else if (result.cases.empty() || (!accepted.empty() && !same_cases(result, *accepted.front().result))) {
      board.unranked.push_back(
          {competitor.entry->team, {Verdict::judge_error, "Its record lacks the board's cases; judge it again."}});
    } else {
      accepted.push_back(competitor);
    }
  }
  if (accepted.empty()) return board;
  board.skipped_cases = accepted.front().result->skipped_cases;
  std::vector<CaseBaseline> baselines(accepted.front().result->cases.size());
  for (std::size_t i = 0; i < baselines.size(); ++i) baselines[i] = baseline_for(i, accepted, rules);
  const RankedOperator* ranked = rules.find(board.operator_name);
  const bool lacks_floor = ranked != nullptr && ranked->no_floor && rules.points == Points::floor;
  for (const Competitor& competitor : accepted) {
    Placing& placing =
        board.ranking.emplace_back(place(competitor, baselines, lacks_floor ? Points::reference : rules.points));
    if (ranked != nullptr && !ranked->seconds_by.empty())
      placing.seconds = seconds_of(placing.times_us, ranked->seconds_by);
  }
  board.cases = std::move(baselines);
  mark_twins(accepted, board.ranking);
  assign_ranks(board.ranking, rules);
  return board;
}

std::vector<Standings> make_standings(const std::vector<Board>& boards, const RankingRules& rules) {
  struct Total {
    double points = 0;
    double variance = 0;
    std::map<std::string, double> earnings;
    std::array<double, 3> fast{};  // how many problems count in fast_p
  };
  double problems = 0;
  for (const RankedOperator& one : rules.operators)
    problems += one.counts_in_fast_p ? static_cast<double>(one.variants) : 0;
  std::map<std::pair<std::string, std::string>, std::map<std::string, Total>> devices;
  for (const Board& board : boards) {
    const RankedOperator* ranked = rules.find(board.operator_name);
    if (ranked == nullptr || board.outdated) continue;
    auto& totals = devices[{board.backend, board.device}];
    for (const Rejection& rejection : board.unranked) {
      if (rules.disqualification_of(rejection.team) == nullptr) totals[rejection.team];
    }
    for (const Placing& placing : board.ranking) {
      const double points = placing.points * ranked->weight / static_cast<double>(ranked->variants);
      totals[placing.team].points += points;
      totals[placing.team].earnings[board.operator_name] += points;
      totals[placing.team].variance += std::pow(points * placing.noise, 2);
      for (std::size_t p = 0; ranked->counts_in_fast_p && p < 3; ++p)
        totals[placing.team].fast.at(p) += p == 0 || placing.speedup > static_cast<double>(p) ? 1 : 0;
    }
  }
  std::vector<Standings> result;
  for (const auto& [device, totals] : devices) {
    Standings& standings = result.emplace_back(Standings{device.first, device.second});
    for (const auto& [team, total] : totals) {
      const double noise = total.points > 0 ? std::sqrt(total.variance) / total.points : 0;
      standings.ranking.push_back(
          {.team = team, .points = total.points, .noise = noise, .earnings = total.earnings});
      if (problems > 0 && team != reference_team)
        standings.ranking.back().fast_p = {total.fast[0] / problems, total.fast[1] / problems,
                                           total.fast[2] / problems};
    }
    assign_ranks(standings.ranking, rules);
  }
  return result;
}

}  // namespace

Leaderboard rank_entries(const std::vector<Entry>& entries, const RankingRules& rules) {
  using Key = std::tuple<std::string, std::string, std::string, std::string, std::size_t, std::string>;
  std::map<Key, std::vector<Competitor>> fields;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> current;  // the references' rules
  for (const Entry& entry : entries) {
    if (entry.team == reference_team) current[{entry.device, entry.operator_name}].insert(entry.rules);
    // The rules fix the list of variants, so a variant's position keeps the boards in the operator's own order.
    for (std::size_t position = 0; position < entry.variants.size(); ++position) {
      const VariantResult& result = entry.variants[position];
      if (result.left_out) continue;
      fields[{entry.backend, entry.device, entry.operator_name, entry.rules, position, result.variant}].push_back(
          {&entry, &result});
    }
  }
  Leaderboard leaderboard{.rules = rules};
  for (const Entry& entry : entries)
    leaderboard.updated_at = std::max(leaderboard.updated_at, entry.provenance.judged_at);
  for (auto& [key, field] : fields) {
    const bool no_device = std::ranges::all_of(field, [](const Competitor& c) { return c.entry->timing.empty(); });
    if (!no_device) leaderboard.boards.push_back(make_board(std::move(field), rules));
  }
  for (Board& board : leaderboard.boards) {
    const std::set<std::string>& hashes = current[{board.device, board.operator_name}];
    board.outdated |= !hashes.empty() && !hashes.contains(board.rules);
  }
  leaderboard.standings = make_standings(leaderboard.boards, rules);
  return leaderboard;
}

void mark_failures_in_final(Leaderboard& leaderboard, const std::vector<Entry>& entries,
                            const std::vector<Entry>& finalists) {
  const auto mark = [](std::vector<Placing>& ranking, const std::string& team, const std::string& text) {
    const auto placing = std::ranges::find(ranking, team, &Placing::team);
    if (placing != ranking.end() && !contains(placing->marks, text)) placing->marks.push_back(text);
  };
  for (const Entry& finalist : finalists) {
    const bool still_stands = std::ranges::any_of(entries, [&](const Entry& entry) {
      return entry.team == finalist.team && entry.operator_name == finalist.operator_name &&
             entry.device == finalist.device && entry.source.digest == finalist.source.digest;
    });
    for (Board& board : leaderboard.boards) {
      const VariantResult* result = finalist.find(board.variant);
      if (!still_stands || board.operator_name != finalist.operator_name || board.device != finalist.device ||
          result == nullptr || !result->ruling.failed() || !is_result(result->ruling.verdict) ||
          std::ranges::count(board.ranking, finalist.team, &Placing::team) == 0)
        continue;
      mark(board.ranking, finalist.team, "failed in the final: " + name_of(result->ruling.verdict));
      for (Standings& standings : leaderboard.standings) {
        if (standings.device == board.device)
          mark(standings.ranking, finalist.team, "failed in the final of " + board.operator_name);
      }
    }
  }
}

}  // namespace opjudge
