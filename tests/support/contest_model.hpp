// A small model of what stands, for the tests that play random sequences against it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <random>

#include "tests/support/support.hpp"

namespace opjudge::testing {

struct ModelSource {
  int milliseconds = 0;  // no two have the same
  bool broken = false, large = false, uses_thrust = false;
  int wrong_at = 0;

  std::string text() const {
    return (broken ? "takes" : "takes ") + std::to_string(milliseconds) + (large ? " needs 900" : "") +
           (uses_thrust ? " thrust" : "") + " wrong_at " + std::to_string(wrong_at);
  }
};

inline std::array<ModelSource, 6> draw_sources(std::mt19937& random) {
  std::array<ModelSource, 6> sources;
  for (int milliseconds = 20; ModelSource& source : sources)
    source = {milliseconds++, random() % 6 == 0, random() % 2 == 0, random() % 2 == 0,
              6 + static_cast<int>(random() % 4)};
  return sources;
}

struct ModelRules {
  bool best = false, little_memory = false, no_thrust = false;
  int n = 8;

  void change_one(std::mt19937& random) {
    const auto which = random() % 4;
    if (which == 0) best = random() % 4 > 0;
    if (which == 1) little_memory = !little_memory;
    if (which == 2) no_thrust = !no_thrust;
    if (which == 3) n = 17 - n;
  }

  // The contest file's lines, and its operator's keys.
  std::string top() const {
    return std::string(best ? "keep: best\n" : "") + (little_memory ? "limits: {memory: 500Mi}\n" : "");
  }
  std::string keys() const {
    return (no_thrust ? "forbid: thrust, cases: {n: " : "cases: {n: ") + std::to_string(n) + "}";
  }

  bool accept(const ModelSource& source) const {
    return !source.broken && !(source.large && little_memory) && !(source.uses_thrust && no_thrust) &&
           source.wrong_at != n;
  }
};

using Arrivals = std::map<int, ModelSource>;  // by the step in which each arrived

// Among those that arrived before a step. Empty if the team has no valid one.
inline std::optional<ModelSource> expected_source(const Arrivals& arrivals, const ModelRules& rules, int before) {
  std::optional<ModelSource> stands;
  for (const auto& [step, source] : arrivals) {
    if (step >= before) break;
    if (!rules.best) stands.reset();
    if (rules.accept(source) && (!stands || source.milliseconds < stands->milliseconds)) stands = source;
  }
  return stands;
}

inline constexpr int never = std::numeric_limits<int>::max();

inline std::string expected_text(const Arrivals& arrivals, const ModelRules& rules) {
  const std::optional<ModelSource> stands = expected_source(arrivals, rules, never);
  return stands ? stands->text() : "";
}

// --gtest_repeat with --gtest_shuffle tries other seeds.
inline void for_some_seeds(const std::function<void(unsigned seed)>& play) {
  const int shuffled = ::testing::GTEST_FLAG(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0;
  const unsigned first = 100U * static_cast<unsigned>(shuffled);
  for (unsigned seed = first; seed < first + 8 && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    play(seed);
  }
}

}  // namespace opjudge::testing
