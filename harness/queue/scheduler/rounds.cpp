// Measures several submissions in alternation.
#include "harness/queue/scheduler/rounds.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "base/statistics.hpp"
#include "harness/judge/seed.hpp"
#include "scoring/record/versions.hpp"

namespace opjudge {
namespace {

constexpr std::size_t fewest_rounds = 3;
constexpr std::size_t most_rounds_of_small_suite = 6;  // on an H100, 24 take half a minute for each board
constexpr Seconds patience{120};                       // after the fewest rounds, none begins later than this

// Every round of every submission is held against the same times, so that the scores show how its own vary.
void update_scores(std::vector<RoundsOfSubmission>& all, Points points) {
  std::deque<JudgingSummary> first_round;
  std::vector<const JudgingSummary*> field;
  for (const RoundsOfSubmission& one : all) {
    if (!one.failure) field.push_back(&first_round.emplace_back(summarize(one.entries.front())));
  }
  const PointsScale scale(field, points);
  for (RoundsOfSubmission& one : all) {
    if (one.failure) continue;
    std::vector<double> round_points(one.entries.size());
    std::ranges::transform(one.entries, round_points.begin(),
                           [&](const Entry& entry) { return scale.points_of(summarize(entry)); });
    one.score = score_over_rounds(round_points);
  }
}

bool are_settled(const std::vector<RoundsOfSubmission>& all) {
  std::vector<MeasuredScore> scores;
  for (const RoundsOfSubmission& one : all) {
    if (!one.failure) scores.push_back(one.score);
  }
  return are_settled(scores);
}

}  // namespace

// All meet the same inputs in a round, and each round begins with another of them.
std::vector<RoundsOfSubmission> measure_in_rounds(std::vector<Submission> field, Rules rules, Device& device,
                                                  Observer& observer, const std::function<bool()>& gives_way) {
  rules.options.only_ranked = true;
  rules.options.earlier = nullptr;
  for (Submission& submission : field) submission.program = build_and_report(submission, rules, device, observer);
  const std::size_t most_rounds =
      rules.contest->has_small_suite() ? most_rounds_of_small_suite : device.backend().most_rounds;
  const Clock::time_point start = device.time().now();
  std::vector<RoundsOfSubmission> all(field.size());
  for (std::size_t round = 0; round < most_rounds; ++round) {
    rules.options.seed = fresh_seed();
    ProgressObserver progress([&](double /*fraction*/, const std::string& /*doing*/) {
      observer.progress(static_cast<double>(round) / static_cast<double>(most_rounds),
                        fmt::format("measuring {} entries for {} in alternation", field.size(), rules.op().name));
    });
    for (std::size_t turn = 0; turn < field.size(); ++turn) {
      const std::size_t index = (round + turn) % field.size();
      if (all[index].failure) continue;
      if (gives_way && gives_way()) return {};
      JudgeResult result = judge(field[index], rules, device, progress);
      if (result.entry.status.accepted() && result.entry.has_times()) {
        all[index].entries.push_back(std::move(result.entry));
      } else {
        all[index].failure = std::move(result);
      }
    }
    update_scores(all, rules.contest->points);
    if (round + 1 >= fewest_rounds && (are_settled(all) || device.time().now() - start > patience)) break;
  }
  return all;
}

bool are_close(const std::vector<double>& faster_us, const std::vector<double>& slower_us, const Backend& backend) {
  std::vector<double> excesses(faster_us.size());
  for (std::size_t i = 0; i < faster_us.size(); ++i)
    excesses[i] = slower_us.at(i) / (faster_us[i] * (1 + backend.close_share) + backend.close_time.count());
  return geometric_mean(excesses) <= 1;
}

}  // namespace opjudge
