// The record of one team's file, judged on one device.
#pragma once

#include <array>
#include <opjudge/case.hpp>
#include <string>
#include <vector>

#include "base/document.hpp"
#include "base/text.hpp"
#include "scoring/verdict.hpp"

namespace opjudge {

inline constexpr std::string_view reference_team = "reference";

inline constexpr std::string_view left_out_reason = "It was left out by --variant.";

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
  std::string failed_case;        // the label of the one that the ruling is about, if any
};

// What a submission ran under, and the most memory that it was seen to hold beyond the judge's own.
struct Usage {
  Strings confinement;
  std::uint64_t peak_host = 0;
  std::uint64_t peak_device = 0;
};

// What it takes to defend an entry, and to judge it again. Entries of older releases have none of it.
struct Provenance {
  std::string judged_at, judge, host, device_id, driver, noise, compiler, flags, commit, contest, contest_file,
      contest_sha256, suite, mode, call_time, memory;
};

inline constexpr auto provenance_fields = std::to_array<std::pair<const char*, std::string Provenance::*>>(
    {{"judged_at", &Provenance::judged_at},
     {"judge", &Provenance::judge},
     {"host", &Provenance::host},
     {"device_id", &Provenance::device_id},
     {"driver", &Provenance::driver},
     {"noise", &Provenance::noise},
     {"compiler", &Provenance::compiler},
     {"flags", &Provenance::flags},
     {"commit", &Provenance::commit},
     {"contest", &Provenance::contest},
     {"contest_file", &Provenance::contest_file},
     {"contest_sha256", &Provenance::contest_sha256},
     {"suite", &Provenance::suite},
     {"mode", &Provenance::mode},
     {"call_time", &Provenance::call_time},
     {"memory", &Provenance::memory}});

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
  std::string path;      // where the main file was
  std::string digest;    // of it and all that it includes from its folder
  std::string likeness;  // the same without comments and white space
  Strings marks;         // `starter` or `default`, if it is nothing more
  Provenance provenance;
  double seconds = 0;       // that judging it took
  std::string also_tried;   // under `keep: best`, the fingerprint of a later version that was no better
  std::string fingerprint;  // of all that would make it due again

  const VariantResult* find(std::string_view variant) const;
};

// Accepted when one variant is and the others are unsupported or skipped; otherwise the first failure.
Ruling overall_ruling(const std::vector<VariantResult>& variants);

// Gives each of the entry's cases the reference's time for it.
void add_reference_times(Entry& entry, const Entry& reference);

Document to_document(const Entry& entry);
Document to_document(const Case& subject);

}  // namespace opjudge
