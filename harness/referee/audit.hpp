// Hands an operator's check spoiled outputs, to see which of them it lets through.
#pragma once

#include "harness/referee/device_context.hpp"
#include "harness/referee/protocol/protocol.hpp"

namespace opjudge {

AuditResult audit_check(const AuditJob& request, const DeviceContext& context);

}  // namespace opjudge
