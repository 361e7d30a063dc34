// Finds the entries of a merged record that were timed on a machine of another speed than its reference.
#pragma once

#include "scoring/record/record.hpp"

namespace opjudge {

// Makes them due again, and returns how many they are. Each knows the reference's time on its own machine.
std::size_t ask_to_rejudge_other_speeds(const Record& record);

}  // namespace opjudge
