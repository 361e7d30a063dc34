// Measures a board's close entries again, so that their ranks rest on the noise between runs.
#pragma once

#include "harness/judge/judge.hpp"
#include "scoring/record/record.hpp"

namespace opjudge {

inline constexpr std::size_t most_close_entries = 16;  // of a board, from the top

// Whether it has close entries that were judged after its last remeasurement.
bool has_new_close_entries(const Board& board);

// On those operators' boards of that model of device. A board that has no judging later than its last remeasurement
// is left alone. An entry that fails in a round gets that as a new judging. Returns whether the judge did its part.
bool remeasure_close_entries(const Record& record, const std::vector<Rules>& operators, Device& device,
                             Observer& observer);

}  // namespace opjudge
