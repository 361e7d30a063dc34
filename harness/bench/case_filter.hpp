// --case: narrows an event to some of its cases.
#pragma once

#include "harness/contest/contest.hpp"

namespace opjudge {

// Each filter is like "n=1M k=32", with spaces or commas. The result ranks what the filters match among the event's
// ranked cases, or else the case that a filter spells out, or else what it matches among the unranked ones.
Event narrowed(Event event, const Strings& filters, const std::string& backend);

// An event that ranks the unranked cases, and has no others.
Event only_unranked(Event event);

}  // namespace opjudge
