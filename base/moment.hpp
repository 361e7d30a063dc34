// Reads a date with a time of day and a zone, as people write them.
#pragma once

#include "base/time_source.hpp"

namespace opjudge {

// As 2027-03-15T23:59+01:00, 2027/03/15 23:59:00 UTC, 15.03.2027 23:59 +0100 or 15 March 2027 11:59 pm Z. Throws
// InputError for one with no zone, or in which the day and the month could be swapped.
Moment parse_moment(std::string_view text);

// `timestamp` if that is later than `earlier`, or else a millisecond after that: clocks of machines differ.
std::string later_than(const std::string& earlier, const std::string& timestamp);

}  // namespace opjudge
