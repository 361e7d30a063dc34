// Measures a board's close entries again, so that their ranks rest on the noise between runs.
#pragma once

#include "harness/judge/judge.hpp"
#include "harness/queue/scheduler/device_pool.hpp"
#include "harness/results/contest_folder.hpp"

namespace opjudge {

inline constexpr std::size_t most_close_entries = 16;  // of a board, from the top

// In order of gravity.
enum class RoundsOutcome : unsigned char { done, judge_failed, gave_way };

// Whether it has close entries that were judged after its last remeasurement.
bool has_new_close_entries(const Board& board, const std::string& now);

// Which boards are meant.
struct BoardsOf {
  const Record& record;
  std::function<StandingEntries()> standing;
  std::string until;  // the timestamp after which `standing` leaves out what has arrived; may be empty
};

// On those operators' boards of that model of device. A board that has no judging later than its last remeasurement
// is left alone. An entry that fails in a round gets that as a new judging. `gives_way` is asked between judgings.
RoundsOutcome remeasure_close_entries(const BoardsOf& boards, const std::vector<Rules>& operators, Device& device,
                                      Observer& observer, const std::function<bool()>& gives_way = {});

// The same for a folder's boards, the frozen ones too. If `first` fails, another of its model takes its place.
RoundsOutcome remeasure_on_model(const ContestFolder& folder, const std::vector<Rules>& operators, DevicePool& pool,
                                 Device& first, Observer& observer, const std::function<bool()>& gives_way = {});

}  // namespace opjudge
