// Saves one call's inputs, expected outputs and actual outputs as .npy files.
#pragma once

#include "harness/referee/cross_check.hpp"
#include "harness/referee/protocol/protocol.hpp"

namespace opjudge {

// To the folder job.dump. The actual outputs are left out unless the call has `answered`.
void dump_call(const Job& job, const Task& task, const Plan& plan, const Trial& trial, bool answered);

}  // namespace opjudge
