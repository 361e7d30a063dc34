// The verdicts.
#pragma once

#include <string>

#include "base/fields.hpp"
#include "base/text.hpp"

namespace opjudge {

enum class Verdict : unsigned char {
  accepted,
  wrong_answer,
  compile_error,
  runtime_error,
  time_limit,
  memory_limit,
  rule_violation,
  unsupported,
  skipped,
  judge_error,
};

constexpr auto names_of(Verdict /*verdict*/) {
  return std::array{"accepted",     "wrong_answer",   "compile_error", "runtime_error", "time_limit",
                    "memory_limit", "rule_violation", "unsupported",   "skipped",       "judge_error"};
}

// Whether the verdict says something about the submission, and not only about the judge or the machine.
inline bool is_result(Verdict verdict) { return verdict != Verdict::skipped && verdict != Verdict::judge_error; }

// A verdict with its reason.
struct Status {
  Verdict verdict = Verdict::accepted;
  std::string reason;
  std::string quoted;  // the part of the reason that the submission's own process wrote, which is never published

  bool accepted() const { return verdict == Verdict::accepted; }
  bool failed() const { return !accepted() && verdict != Verdict::unsupported && verdict != Verdict::skipped; }
};

constexpr auto fields_of(const Status* /*record*/) {
  return std::tuple(Field{"verdict", &Status::verdict}, Field{"reason", &Status::reason},
                    Field{"quoted", &Status::quoted, Presence::unless_empty});
}

}  // namespace opjudge
