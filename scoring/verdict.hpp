// The verdicts.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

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

inline constexpr std::array<std::string_view, 10> verdict_names{
    "accepted",     "wrong_answer",   "compile_error", "runtime_error", "time_limit",
    "memory_limit", "rule_violation", "unsupported",   "skipped",       "judge_error"};

inline std::string name_of(Verdict verdict) {
  return std::string(verdict_names[static_cast<std::size_t>(verdict)]);
}

inline std::optional<Verdict> verdict_named(std::string_view name) {
  for (std::size_t i = 0; i < verdict_names.size(); ++i) {
    if (verdict_names[i] == name) return static_cast<Verdict>(i);
  }
  return std::nullopt;
}

// A verdict with its reason.
struct Ruling {
  Verdict verdict = Verdict::accepted;
  std::string reason;

  bool accepted() const { return verdict == Verdict::accepted; }
  bool failed() const { return !accepted() && verdict != Verdict::unsupported && verdict != Verdict::skipped; }
};

}  // namespace opjudge
