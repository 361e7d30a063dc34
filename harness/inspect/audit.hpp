// Tests an operator's own check with spoiled outputs, variant by variant.
#pragma once

#include "harness/judge/judge.hpp"
#include "harness/judge/local_device.hpp"

namespace opjudge {

struct AuditedVariant {
  std::string variant;
  AuditResult result;
};

struct AuditReport {
  std::string seed;
  std::vector<AuditedVariant> variants;

  // The check refused every spoiled output, and no right one.
  bool sound() const;
};

// Throws Unavailable if the operator's own code fails, or none of its cases can be run on the device.
AuditReport audit(const Rules& rules, LocalDevice& device, Observer& observer);

}  // namespace opjudge
