// The record of one team's file, judged on one device.
#pragma once

#include <opjudge/case.hpp>
#include <string>
#include <vector>

#include "base/document.hpp"
#include "base/text.hpp"
#include "scoring/verdict.hpp"

namespace opjudge {

inline constexpr std::string_view reference_team = "reference";

struct CaseResult {
  Case subject;
  double time_us = 0;       // the median
  double reference_us = 0;  // 0 where the default has no time
  double floor_us = 0;
  double throughput = 0;
  int samples = 0;
  double noise = 0;            // half the width of the median's 90% interval, over the median
  double tolerance_used = 0;   // the worst error of any call, as a share of what is allowed
  double second_clock_us = 0;  // the referee's own median; 0 where it has none
};

struct VariantResult {
  std::string variant;
  Ruling ruling;
  std::vector<CaseResult> cases;  // the ranked ones
  Strings skipped_cases;          // too large for the device
};

// What a submission ran under, and the most memory that it was seen to hold beyond the judge's own.
struct Usage {
  Strings confinement;
  std::uint64_t peak_host = 0;
  std::uint64_t peak_device = 0;
};

struct Entry {
  std::string team;
  std::string operator_name;
  std::string backend;
  std::string device;
  std::string unit;
  std::string file;
  std::string sha256;
  std::string implementation;
  std::string rules;
  std::string seed;
  std::string timing;
  Ruling ruling;
  Strings warnings;
  std::vector<VariantResult> variants;
  Usage usage;

  const VariantResult* find(std::string_view variant) const;
};

// Accepted when one variant is and the others are unsupported or skipped; otherwise the first failure.
Ruling overall_ruling(const std::vector<VariantResult>& variants);

// Gives each of the entry's cases the reference's time for it.
void add_reference_times(Entry& entry, const Entry& reference);

Document to_document(const Entry& entry);
Document to_document(const Case& subject);

}  // namespace opjudge
