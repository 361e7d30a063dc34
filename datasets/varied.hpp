// The datasets of drawn cases, whose character changes from call to call.
#pragma once

#include <opjudge/datasets.hpp>

namespace opjudge {

// Each returns false, with nothing written, unless the trial's dataset is one of its own.

// scaled and outliers.
bool fill_varied_numbers(const Trial& trial, int buffer, std::size_t n, float bound);
// scaled and near_zeros.
bool fill_varied_angles(const Trial& trial, int buffer, std::size_t n);
// edges, ties, special_ties, infinite, scaled and nearly_sorted.
bool fill_varied_keys(float* out, std::size_t n, const Trial& trial, Winners winners);

// Makes a few of an organizer's keys beat all others, so that only reading every key finds the winners.
void plant_winners(float* keys, std::size_t n, const Trial& trial, Winners winners);

}  // namespace opjudge
