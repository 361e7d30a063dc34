// --case: narrows an operator's rules to some of its cases.
#pragma once

#include "harness/contest/contest.hpp"

namespace opjudge {

// Each filter is like "n=1M k=32", with spaces or commas. The result ranks what the filters match among the
// ranked cases, or else the case that a filter spells out, or else what it matches among the unranked ones.
OperatorRules narrowed(OperatorRules rules, const Strings& filters, const std::string& backend);

// Rules that rank the unranked cases, and have no others.
OperatorRules only_unranked(OperatorRules rules);

}  // namespace opjudge
