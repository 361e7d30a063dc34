// After a wrong answer, looks briefly for a smaller case that is wrong too.
#include "harness/referee/shrink.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace opjudge {
namespace {

constexpr std::size_t most_attempts = 200;

// In ascending order. A fault often needs a remainder or an alignment, which taking off a power of two keeps.
std::set<std::int64_t> smaller_sizes(std::int64_t size, const SizeRule& rule) {
  std::set<std::int64_t> sizes{rule.at_least, size / 16, size / 2};
  const auto top = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(size)));
  for (std::int64_t power = top; power >= 1; power /= 2) {
    if (power >= top / 8 || size < 64) sizes.insert(size - power);
    sizes.insert(power + size % power);
  }
  std::set<std::int64_t> allowed;
  for (const std::int64_t each : sizes) {
    const std::int64_t rounded = (each + rule.multiple_of - 1) / rule.multiple_of * rule.multiple_of;
    if (rounded >= rule.at_least && rounded < size) allowed.insert(rounded);
  }
  return allowed;
}

// Lowers each size that another one bounds to that bound. False if its own rule then fails.
bool keep_within_bounds(Case& subject, const std::vector<SizeRule>& rules) {
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (rules[i].at_most.empty()) continue;
    std::int64_t& size = subject.parameters[i].value;
    size = std::min(size, subject.at(rules[i].at_most).value / rules[i].multiple_of * rules[i].multiple_of);
    if (size < rules[i].at_least) return false;
  }
  return true;
}

}  // namespace

Case shrink(Case failed, const std::vector<SizeRule>& rules, const std::function<Attempt(const Case&)>& attempt) {
  std::set<std::string> tried;
  for (bool progress = true; std::exchange(progress, false);) {
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (!failed.parameters[i].word.empty()) continue;
      for (const std::int64_t size : smaller_sizes(failed.parameters[i].value, rules[i])) {
        Case smaller = failed;
        smaller.parameters[i].value = size;
        if (!keep_within_bounds(smaller, rules) || !tried.insert(smaller.label()).second) continue;
        const Attempt result = tried.size() > most_attempts ? Attempt::give_up : attempt(smaller);
        if (result == Attempt::give_up) return failed;
        if (result == Attempt::passes) continue;
        failed = std::move(smaller);
        progress = true;
        break;
      }
    }
  }
  return failed;
}

}  // namespace opjudge
