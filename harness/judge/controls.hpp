// After a submission has failed, tries right programs the same way. What fails for those too is not its fault.
#pragma once

#include "harness/judge/rules.hpp"

namespace opjudge {

// That status, or else `skipped` with the cause.
Status status_after_controls(const Status& status, const std::string& variant, const Submission& submission,
                             const Rules& rules, Device& device);

// Why that compiler does not work here; empty if it does.
std::string obstacle_in(const CompilerCheck& check, const Language& language, BuildRequest request,
                        const Device& device);

}  // namespace opjudge
