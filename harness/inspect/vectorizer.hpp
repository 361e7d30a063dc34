// What g++'s vectorizer made of a submission's loops.
#pragma once

#include "harness/judge/rules.hpp"

namespace opjudge {

struct LoopReport {
  std::string file;
  int line = 0;
  int vector_bytes = 0;  // 0 if it was not vectorized
  std::string obstacle;  // in the compiler's words; may be empty
};

// It compiles the submission once more. Empty unless that is C++ for the CPU.
std::vector<LoopReport> report_loops(Submission submission, const Rules& rules, const Target& target);

// From the output of -fopt-info-vec-optimized-missed: the loops in those files, in order.
std::vector<LoopReport> parse_vectorizer_log(const std::string& log, const Strings& files);

}  // namespace opjudge
