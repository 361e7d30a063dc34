// Hands an operator's check spoiled outputs, to see which of them it lets through.
#pragma once

#include "harness/referee/device_context.hpp"
#include "harness/referee/loaded_task.hpp"
#include "harness/referee/protocol/protocol.hpp"

namespace opjudge {

AuditResult audit_check(const AuditJob& request, const DeviceContext& context);

// The part of that which tells whether zeros, or one call's answer, pass for every call of some ranked case.
bool passes_a_fixed_answer(const Job& job, LoadedTask& task, Bytes memory);

}  // namespace opjudge
