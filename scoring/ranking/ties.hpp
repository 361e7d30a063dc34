// Tells which scores differ by more than the noise between runs. A round is one run of each entry, each in a new
// runner, and a score is anything that is in proportion to speed.
#pragma once

#include <cstddef>
#include <vector>

namespace opjudge {

inline constexpr double widest_margin = 0.4;  // a factor of 1.5, beyond which no entries count as close

struct MeasuredScore {
  double score = 0;
  double spread = 0;                    // the standard deviation between its runs, relative
  double rounds = 1;                    // that the score is the mean of
  double margin_limit = widest_margin;  // for ties with those behind it
};

// The geometric mean without the extremes, which on a busy host are far out.
double trimmed_mean(std::vector<double> values);
MeasuredScore score_over_rounds(const std::vector<double>& scores);

// No entry with that spread gives a wider margin, however few its rounds.
double margin_limit_for(double spread);

struct Tie {
  std::size_t leader = 0;  // the first of those with which it shares a rank
  double margin = 0;       // by which it might have been behind that one, relative; 0 for a leader
};

// The best must come first. The margin follows from the spread of those ahead in the rank, so that no entry can
// widen its own.
std::vector<Tie> find_ties(const std::vector<MeasuredScore>& scores);

// Whether more rounds would change nothing: each has parted from the others, or ties within a narrow margin.
bool are_settled(std::vector<MeasuredScore> scores);

}  // namespace opjudge
