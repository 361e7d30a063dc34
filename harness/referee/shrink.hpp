// After a wrong answer, looks briefly for a smaller case that is wrong too.
#pragma once

#include <functional>

#include "harness/referee/protocol/drawn_checks.hpp"

namespace opjudge {

enum class Attempt : unsigned char { passes, fails, give_up };

// The smallest case that was seen to fail, which may be `failed` itself. Only sizes change, by the rules given.
Case shrink(Case failed, const std::vector<SizeRule>& rules, const std::function<Attempt(const Case&)>& attempt);

}  // namespace opjudge
