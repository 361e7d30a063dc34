// Judges every combination of macro values, and ranks them.
#pragma once

#include <cmath>

#include "harness/judge/judge.hpp"

namespace opjudge {

struct TunedPoint {
  std::map<std::string, std::string> macros;
  Status status;
  double time_us = INFINITY;  // the geometric mean over the ranked cases
  double noise = 0;
  int registers = 0;    // the most of any kernel
  int spill_bytes = 0;  // over all kernels
};

// Each macro comes with its values between commas. Throws InputError for one that cannot have an effect.
std::vector<TunedPoint> combinations(const std::vector<std::pair<std::string, std::string>>& macros,
                                     const Sources& sources);

// All on the same inputs. The fastest comes first, and those that failed last.
std::vector<TunedPoint> tune(const Submission& submission, std::vector<TunedPoint> points, Rules rules,
                             Device& device, Observer& observer);

}  // namespace opjudge
