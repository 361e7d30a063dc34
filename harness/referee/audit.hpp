// Hands an operator's check spoiled outputs, to see which of them it lets through.
#pragma once

#include "harness/protocol/protocol.hpp"
#include "harness/referee/device_context.hpp"

namespace opjudge {

AuditResult audit_check(const AuditJob& request, const DeviceContext& context);

}  // namespace opjudge
