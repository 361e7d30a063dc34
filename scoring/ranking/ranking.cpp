// Leaderboards from entries.
#include "scoring/ranking/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <span>

#include "base/statistics.hpp"
#include "scoring/ranking/fast_p.hpp"
#include "scoring/ranking/seconds.hpp"
#include "scoring/ranking/ties.hpp"

namespace opjudge {
namespace {

struct Competitor {
  const Entry* entry;
  const VariantResult* result;
  const Remeasurement::Row* remeasured = nullptr;

  double measured_us(std::size_t index) const {
    return remeasured != nullptr ? remeasured->times_us[index] : result->cases[index].time_us;
  }
  double time_us(std::size_t index) const { return result->cases[index].credited(measured_us(index)); }

  // Two runs of a short case on the CPU can differ by 40% + 100 us, which is five times what a forger can gain.
  double certain_us(std::size_t index) const {
    return std::min(1.4 * measured_us(index) + 5 * result->cases[index].unverified_us, time_us(index));
  }
};

// Those of one board, in order of time.
using Remeasurements = std::vector<const Remeasurement*>;

const Remeasurement::Row* latest_row_of(const Competitor& competitor, const Remeasurements& remeasurements) {
  const Remeasurement::Row* latest = nullptr;
  for (const Remeasurement* remeasurement : remeasurements) {
    for (const Remeasurement::Row& row : remeasurement->rows) {
      if (row.team == competitor.entry->team && row.judged_at == competitor.entry->provenance.judged_at &&
          row.times_us.size() == competitor.result->cases.size() && std::ranges::min(row.times_us) > 0)
        latest = &row;
    }
  }
  return latest;
}

double median_of_known(std::vector<double> values) {
  std::erase(values, 0.0);
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

// Each referee measures the floor anew, so a team's time may be under the reference's floor. That was no bound,
// then.
CaseBaseline baseline_for(std::size_t index, const std::vector<Competitor>& accepted, const RankingRules& rules) {
  constexpr double decisive_share = 0.05;
  std::vector<double> floors;
  std::vector<double> references;
  const CaseResult* reference = nullptr;
  double best = INFINITY;
  double best_of_all = INFINITY;
  double unverified = INFINITY;
  for (const Competitor& competitor : accepted) {
    const CaseResult& result = competitor.result->cases[index];
    floors.push_back(result.floor_us);
    references.push_back(result.reference_us);
    if (competitor.entry->team == reference_team) reference = &result;
    if (rules.competes(competitor.entry->team)) best = std::min(best, competitor.time_us(index));
    best_of_all = std::min(best_of_all, competitor.time_us(index));
    unverified = std::min(unverified, result.unverified_us);
  }
  if (std::isinf(best)) best = best_of_all;
  const CaseResult& any = accepted.front().result->cases[index];
  return {.subject = any.subject,
          .work = any.throughput * any.time_us,
          .floor = std::min(reference != nullptr ? reference->floor_us : median_of_known(floors), best_of_all),
          .reference = any.credited(reference != nullptr ? reference->time_us : median_of_known(references)),
          .best = best,
          .forgeable = unverified >= decisive_share * best,
          .no_floor = any.no_floor};
}

// The time that earns 100 points. Where the reference has no time, the floor still orders the teams rightly.
double time_for_full_points(const CaseBaseline& baseline, Points points) {
  if (points == Points::best) return baseline.best;
  if (points == Points::reference && baseline.reference > 0) return baseline.reference;
  return baseline.floor;
}

// Its spread is that of the calls within its one run, unless it was measured again.
Placing place(const Competitor& competitor, const std::vector<CaseBaseline>& baselines, Points points) {
  std::vector<double> times;
  std::vector<double> throughputs;
  std::vector<double> speedups;  // 0 where the reference has no time
  std::vector<double> scores;
  std::vector<double> measured_scores;
  std::vector<double> certain_scores;
  double variance = 0;
  for (std::size_t i = 0; i < baselines.size(); ++i) {
    const CaseResult& result = competitor.result->cases[i];
    const double time = competitor.time_us(i);
    times.push_back(time);
    throughputs.push_back(result.throughput * (result.time_us / time));
    speedups.push_back(baselines[i].reference / time);
    const double full_points = time_for_full_points(baselines[i], points);
    scores.push_back(full_points / time);
    measured_scores.push_back(full_points / competitor.measured_us(i));
    certain_scores.push_back(full_points / competitor.certain_us(i));
    if (time > result.provable_us) variance += result.noise * result.noise;
  }
  const auto count = static_cast<double>(baselines.size());
  const Entry& entry = *competitor.entry;
  const Remeasurement::Row* again = competitor.remeasured;
  const MeasuredScore runs = again != nullptr ? score_over_rounds(again->round_times_us)
                                              : MeasuredScore{.spread = std::sqrt(variance) / count};
  Placing placing{.team = entry.team,
                  .throughput = geometric_mean(throughputs),
                  .speedup = geometric_mean(speedups),
                  .points = 100 * geometric_mean(scores),
                  .spread = runs.spread,
                  .measured_points = 100 * geometric_mean(measured_scores),
                  .certain_points = 100 * geometric_mean(certain_scores),
                  .marks = entry.marks,
                  .times_us = std::move(times),
                  .language = entry.language,
                  .rounds = runs.rounds,
                  .judged_at = entry.provenance.judged_at};
  placing.doubts = again != nullptr ? again->doubts : competitor.result->doubts;
  return placing;
}

// Those that were run once are taken to vary as the others do. Where all were run once, a tie is within the noise
// of the leader's calls. That is a 90% interval already, which is about a sixth of the margin that a spread gives.
void estimate_spreads(std::vector<Placing>& ranking) {
  constexpr double most_noise_of_calls = 0.05;
  std::vector<double> measured;
  for (const Placing& placing : ranking) {
    if (placing.rounds > 1) measured.push_back(placing.spread);
  }
  const double usual = median_of_known(measured);
  for (Placing& placing : ranking) {
    if (placing.rounds == 1)
      placing.spread = measured.empty() ? std::min(placing.spread, most_noise_of_calls) / 6 : usual;
  }
}

// The reference and the guests keep their places.
void put_in_order_of_rank(std::vector<Placing>& ranking) {
  std::vector<Placing> ranked;
  for (const Placing& placing : ranking) {
    if (placing.rank) ranked.push_back(placing);
  }
  std::ranges::stable_sort(ranked, {}, &Placing::rank);
  auto next = ranked.begin();
  for (Placing& placing : ranking) {
    if (placing.rank) placing = std::move(*next++);
  }
}

// `tied` share a rank, by points that are within the margin of the first's.
void part_by_short_times(std::span<Placing*> tied, double margin) {
  const int first_rank = tied.front()->rank.value_or(1);
  std::ranges::stable_sort(tied, std::greater(), &Placing::measured_points);
  std::size_t leader = 0;
  for (std::size_t i = 0; i < tied.size(); ++i) {
    if (tied[leader]->certain_points > tied[i]->measured_points * std::exp(margin)) leader = i;
    tied[i]->rank = first_rank + static_cast<int>(leader);
    if (leader > 0) tied[i]->marks.emplace_back("slower under the provable time");
  }
}

void assign_ranks(std::vector<Placing>& ranking, const RankingRules& rules) {
  const auto most_points_then_name = [](const Placing& a, const Placing& b) {
    return a.points != b.points ? a.points > b.points : a.team < b.team;
  };
  std::ranges::sort(ranking, most_points_then_name);
  std::vector<Placing*> ranked;
  std::vector<MeasuredScore> scores;
  for (Placing& placing : ranking) {
    if (!rules.competes(placing.team)) continue;
    ranked.push_back(&placing);
    scores.push_back({placing.points, placing.spread, placing.rounds, placing.margin_limit});
  }
  const std::vector<Tie> ties = find_ties(scores);
  for (std::size_t first = 0, end = 0; first < ranked.size(); first = end) {
    double margin = 0;
    for (; end < ranked.size() && ties[end].leader == first; ++end) {
      ranked[end]->rank = static_cast<int>(first) + 1;
      margin = std::max(margin, ties[end].margin);
    }
    part_by_short_times(std::span(ranked).subspan(first, end - first), margin);
  }
  put_in_order_of_rank(ranking);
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
      ranking[twins[i]].marks.push_back(twin_mark + ranking[twins[i == 0 ? 1 : 0]].team + more);
    }
  }
}

Board make_board(std::vector<Competitor> field, const RankingRules& rules, const Remeasurements& remeasurements) {
  const auto reference_then_name = [](const Competitor& one) {
    return std::pair(one.entry->team != reference_team, one.entry->team);
  };
  std::ranges::sort(field, {}, reference_then_name);
  const Entry& any = *field.front().entry;
  Board board{any.operator_name, field.front().result->variant, any.backend, any.device, any.unit, any.rules};
  std::vector<Competitor> accepted;
  for (const Competitor& competitor : field) {
    const VariantResult& result = *competitor.result;
    board.outdated |= rules.have_changed_since(*competitor.entry);
    if (const Disqualification* ban = rules.disqualification_of(competitor.entry->team, board.operator_name)) {
      board.unranked.push_back({competitor.entry->team, {Verdict::rule_violation, "Disqualified: " + ban->reason}});
    } else if (!result.status.accepted()) {
      board.unranked.push_back({competitor.entry->team, result.status, competitor.entry->seed_of(result)});
    } else if (result.cases.empty() || (!accepted.empty() && !same_cases(result, *accepted.front().result))) {
      board.unranked.push_back(
          {competitor.entry->team, {Verdict::judge_error, "Its record lacks the board's cases; judge it again."}});
    } else {
      accepted.emplace_back(competitor).remeasured = latest_row_of(competitor, remeasurements);
    }
  }
  if (!remeasurements.empty()) board.remeasured_at = remeasurements.back()->measured_at;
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
  estimate_spreads(board.ranking);
  assign_ranks(board.ranking, rules);
  return board;
}

// What a team has earned on one model of device.
struct Total {
  double points = 0;
  double measured_points = 0;
  double certain_points = 0;
  double variance = 0;  // of one run
  double variance_of_mean = 0;
  double uncertain_points = 0;             // the most that its boards' margins could cover
  std::map<std::string, double> earnings;  // by operator

  void add(const Placing& placing, const RankedOperator& ranked) {
    const double weight = ranked.weight / static_cast<double>(ranked.variants);
    const double earned = placing.points * weight;
    const double own_variance = std::pow(earned * placing.spread, 2);
    points += earned;
    measured_points += placing.measured_points * weight;
    certain_points += placing.certain_points * weight;
    earnings[ranked.name] += earned;
    variance += own_variance;
    variance_of_mean += own_variance / placing.rounds;
    uncertain_points += earned * margin_limit_for(placing.spread);
  }

  Placing as_placing(const std::string& team) const {
    Placing placing{.team = team,
                    .points = points,
                    .measured_points = measured_points,
                    .certain_points = certain_points,
                    .earnings = earnings,
                    .rounds = 1};
    if (variance > 0) {
      placing.spread = std::sqrt(variance) / points;
      placing.rounds = variance / variance_of_mean;
      placing.margin_limit = uncertain_points / points;
    }
    return placing;
  }
};

std::vector<Standings> make_standings(const std::vector<Board>& boards, const RankingRules& rules) {
  using BackendAndDevice = std::pair<std::string, std::string>;
  std::map<BackendAndDevice, std::map<std::string, Total>> totals_by_device;
  for (const Board& board : boards) {
    const RankedOperator* ranked = rules.find(board.operator_name);
    if (ranked == nullptr || board.outdated) continue;
    std::map<std::string, Total>& totals = totals_by_device[{board.backend, board.device}];
    for (const Rejection& rejection : board.unranked) {
      if (rules.disqualification_of(rejection.team) == nullptr) totals.try_emplace(rejection.team);
    }
    for (const Placing& placing : board.ranking) totals[placing.team].add(placing, *ranked);
  }
  std::vector<Standings> all;
  for (const auto& [device, totals] : totals_by_device) {
    Standings& standings = all.emplace_back(Standings{device.first, device.second});
    for (const auto& [team, total] : totals) standings.ranking.push_back(total.as_placing(team));
    add_fast_p(standings, boards, rules);
    assign_ranks(standings.ranking, rules);
  }
  return all;
}

// Names a board, and puts the boards in order.
struct BoardKey {
  std::string backend;
  std::string device;
  std::string operator_name;
  std::string rules;
  std::size_t position = 0;  // of the variant; the rules fix their list, so this is the operator's own order
  std::string variant;

  friend auto operator<=>(const BoardKey&, const BoardKey&) = default;
};

Remeasurements remeasurements_of(const BoardKey& board, const std::vector<Remeasurement>& all) {
  Remeasurements found;
  for (const Remeasurement& one : all) {
    if (one.device == board.device && one.operator_name == board.operator_name && one.variant == board.variant)
      found.push_back(&one);
  }
  return found;
}

}  // namespace

Leaderboard rank_entries(const std::vector<Entry>& entries, const RankingRules& rules,
                         const std::vector<Remeasurement>& remeasurements) {
  std::map<BoardKey, std::vector<Competitor>> fields;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> current;  // the references' rules
  for (const Entry& entry : entries) {
    if (entry.team == reference_team) current[{entry.device, entry.operator_name}].insert(entry.rules);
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
    if (no_device) continue;
    leaderboard.boards.push_back(make_board(std::move(field), rules, remeasurements_of(key, remeasurements)));
  }
  for (Board& board : leaderboard.boards) {
    const std::set<std::string>& hashes = current[{board.device, board.operator_name}];
    board.outdated |= !hashes.empty() && !hashes.contains(board.rules);
    leaderboard.updated_at = std::max(leaderboard.updated_at, board.remeasured_at);
  }
  leaderboard.standings = make_standings(leaderboard.boards, rules);
  return leaderboard;
}

}  // namespace opjudge
