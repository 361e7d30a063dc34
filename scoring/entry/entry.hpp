// An entry: the result of judging one submission on one device. Each struct is followed by its keys, from which the
// YAML and JSON files, the index and the referee's messages are all made.
#pragma once

#include <cstdint>
#include <opjudge/case.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/document.hpp"
#include "base/fields.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "scoring/entry/verdict.hpp"

namespace opjudge {

inline constexpr std::string_view reference_team = "reference";

// clang-format off

// In a document, a case is its parameters by name and then its dataset: see entry.cpp.
constexpr auto fields_of(const Parameter* /*record*/) {
  return std::tuple(Field{"name", &Parameter::name}, Field{"value", &Parameter::value}, Field{"word", &Parameter::word});
}
constexpr auto fields_of(const Case* /*record*/) {
  return std::tuple(Field{"parameters", &Case::parameters}, Field{"dataset", &Case::dataset});
}

struct CaseResult {
  Case subject;
  double time_us = 0;       // the median
  double reference_us = 0;  // 0 where the default has no time
  double floor_us = 0;
  double throughput = 0;
  int samples = 0;
  double noise = 0;            // half the width of the median's 90% interval, over the median
  double tolerance_used = 0;   // the worst error of any call, as a share of what is allowed
  double second_clock_us = 0;  // the referee's own median less its cost, so noise can make it negative; 0 for none
  std::optional<double> own_share;  // of a Python entry's time on a GPU, the part in kernels that it built
  double unverified_us = 0;    // an estimate of what a forged clock could have taken off the time
  double provable_us = 0;      // a time under this earns no more than this does; 0 where the back end states none
  bool no_floor = false;       // the operator's work is not known, so that floor_us is only an empty launch

  double share_of_floor() const { return no_floor ? 0 : floor_us / time_us; }  // 0 if it is not known
  // What a time of this case counts as, for points and speed-ups. An unknown time stays 0.
  double credited(double time) const { return time > 0 && time < provable_us ? provable_us : time; }
  double speedup() const { return credited(reference_us) / credited(time_us); }
};

constexpr auto fields_of(const CaseResult* /*record*/) {
  return std::tuple(Field{"", &CaseResult::subject, Presence::inlined},
                    Field{"time_us", &CaseResult::time_us, Presence::positive},
                    Field{"reference_us", &CaseResult::reference_us, Presence::null_if_empty},
                    Field{"floor_us", &CaseResult::floor_us, Presence::positive},
                    Field{"throughput", &CaseResult::throughput, Presence::positive},
                    Field{"samples", &CaseResult::samples},
                    Field{"noise", &CaseResult::noise},
                    Field{"tolerance_used", &CaseResult::tolerance_used, Presence::unless_empty},
                    Field{"second_clock_us", &CaseResult::second_clock_us, Presence::any_sign},
                    Field{"own_share", &CaseResult::own_share, Presence::unless_empty},
                    Field{"unverified_us", &CaseResult::unverified_us, Presence::unless_empty},
                    Field{"provable_us", &CaseResult::provable_us, Presence::unless_empty},
                    Field{"no_floor", &CaseResult::no_floor, Presence::unless_empty});
}

// How much was checked. A shape is one setting of the sizes.
struct Checked {
  std::size_t shapes = 0;
  std::size_t calls = 0;
  std::string suite;  // of an entry: what its ranked cases came from, unless they were picked with --case
  std::string note;   // of an accepted one: a sentence, if the contest's cases are larger

  bool empty() const { return calls == 0; }
};

constexpr auto fields_of(const Checked* /*record*/) {
  return std::tuple(Field{"shapes", &Checked::shapes},
                    Field{"calls", &Checked::calls},
                    Field{"suite", &Checked::suite, Presence::unless_empty},
                    Field{"note", &Checked::note, Presence::unless_empty});
}

struct VariantResult {
  std::string variant;
  Status status;
  std::vector<CaseResult> cases;  // the ranked ones
  Strings skipped_cases;          // too large for the device
  std::string failed_case;        // the label of the one that the status is about, if any
  Strings warnings;
  bool left_out = false;          // by --variant
  std::string seed;               // only if its result came from another than the entry's
  Checked checked;
  Strings doubts;                 // why its times are less sure than usual; its row on a board shows them
};

constexpr auto fields_of(const VariantResult* /*record*/) {
  return std::tuple(Field{"variant", &VariantResult::variant},
                    Field{"", &VariantResult::status, Presence::inlined},
                    Field{"cases", &VariantResult::cases},
                    Field{"skipped_cases", &VariantResult::skipped_cases, Presence::unless_empty},
                    Field{"failed_case", &VariantResult::failed_case, Presence::unless_empty},
                    Field{"warnings", &VariantResult::warnings, Presence::unless_empty},
                    Field{"left_out", &VariantResult::left_out, Presence::unless_empty},
                    Field{"seed", &VariantResult::seed, Presence::unless_empty},
                    Field{"checked", &VariantResult::checked, Presence::unless_empty},
                    Field{"doubts", &VariantResult::doubts, Presence::unless_empty});
}

// Under `keep: best`: how a version did in alternation with the one that stood when it was judged.
struct Challenge {
  std::string kept;  // when that one was submitted
  bool won = false;
  std::size_t rounds = 0;  // 0 if it was plainly slower, or has the same source
  double speedup = 0;      // over that one

  bool empty() const { return kept.empty(); }
};

constexpr auto fields_of(const Challenge* /*record*/) {
  return std::tuple(Field{"kept", &Challenge::kept}, Field{"won", &Challenge::won},
                    Field{"rounds", &Challenge::rounds}, Field{"speedup", &Challenge::speedup});
}

// The most that a submission was seen to hold, beyond the judge's own.
struct PeakMemory {
  std::uint64_t host_bytes = 0;
  std::uint64_t device_bytes = 0;
};

constexpr auto fields_of(const PeakMemory* /*record*/) {
  return std::tuple(Field{"host_bytes", &PeakMemory::host_bytes}, Field{"device_bytes", &PeakMemory::device_bytes});
}

struct Usage {
  Strings confinement;
  PeakMemory peak_memory;
};

constexpr auto fields_of(const Usage* /*record*/) {
  return std::tuple(Field{"confinement", &Usage::confinement}, Field{"peak_memory", &Usage::peak_memory});
}

// Identifies a submission's text.
struct SourceFacts {
  std::string file;      // the main file's name
  std::string sha256;    // of that file
  std::string path;      // where it was
  std::string digest;    // of it and all that it uses from its folder
  std::string likeness;  // the same without comments and white space
};

constexpr auto fields_of(const SourceFacts* /*record*/) {
  return std::tuple(Field{"file", &SourceFacts::file},
                    Field{"sha256", &SourceFacts::sha256},
                    Field{"path", &SourceFacts::path, Presence::added_later},
                    Field{"digest", &SourceFacts::digest, Presence::added_later},
                    Field{"likeness", &SourceFacts::likeness, Presence::added_later});
}

// What it takes to defend an entry, and to judge it again.
struct Provenance {
  std::string judged_at, judge, host, device_id, driver, noise, compiler, flags, commit;
  std::string contest, contest_file, contest_sha256, suite, mode, call_time, memory;
  std::string copies_sha256;  // see RulesOrigin
  Strings entry_rules;  // "KEY VALUE" for each that was not as usual
};

constexpr auto fields_of(const Provenance* /*record*/) {
  constexpr Presence later = Presence::added_later;
  return std::tuple(Field{"judged_at", &Provenance::judged_at, later},
                    Field{"judge", &Provenance::judge, later},
                    Field{"host", &Provenance::host, later},
                    Field{"device_id", &Provenance::device_id, later},
                    Field{"driver", &Provenance::driver, later},
                    Field{"noise", &Provenance::noise, later},
                    Field{"compiler", &Provenance::compiler, later},
                    Field{"flags", &Provenance::flags, later},
                    Field{"commit", &Provenance::commit, later},
                    Field{"contest", &Provenance::contest, later},
                    Field{"contest_file", &Provenance::contest_file, later},
                    Field{"contest_sha256", &Provenance::contest_sha256, later},
                    Field{"suite", &Provenance::suite, later},
                    Field{"mode", &Provenance::mode, later},
                    Field{"call_time", &Provenance::call_time, later},
                    Field{"memory", &Provenance::memory, later},
                    Field{"copies_sha256", &Provenance::copies_sha256, Presence::unless_empty},
Field{"entry_rules", &Provenance::entry_rules, Presence::unless_empty});
}

struct Entry {
  std::string team;
  std::string operator_name;
  std::string backend;
  std::string device;
  std::string unit;
  SourceFacts source;
  std::string implementation;
  std::string rules;  // a hash; entries share a board only if it is equal
  std::string seed;
  std::string timing;  // empty if there was no device
  Usage usage;
  Status status;
  Strings warnings;
  std::vector<VariantResult> variants;
  Strings marks;  // `starter` or `default`, if it is nothing more
  Provenance provenance;
  double seconds = 0;         // that judging it took
  std::string submission;     // its id; the first release wrote neither this nor the next three
  std::string submitted_at;
  std::string contest_rules;  // a hash of the part of `rules` that the contest file sets
  std::string conditions;     // a hash of `rules`, the limits, the checks and what is forbidden to the team
  std::string also_tried;     // written by the first release only
  std::string fingerprint;    // a hash of the conditions, the source and its compiler
  std::string language = "cpp";  // the first release had no other
  Checked checked;            // over all variants
  int checks_version = 1;     // what its seed stands for: see <opjudge/case.hpp>
  Challenge challenge;
  std::string contest_conditions;  // a hash of the part of `conditions` that the contest and its operator set
  std::string checks;              // a hash of the code that checked it

  const VariantResult* find(std::string_view variant) const;
  const std::string& seed_of(const VariantResult& variant) const { return variant.seed.empty() ? seed : variant.seed; }
  bool has_times() const;
};

constexpr auto fields_of(const Entry* /*record*/) {
  return std::tuple(Field{"team", &Entry::team},
                    Field{"operator", &Entry::operator_name},
                    Field{"backend", &Entry::backend},
                    Field{"device", &Entry::device},
                    Field{"unit", &Entry::unit},
                    Field{"language", &Entry::language, Presence::added_later},
                    Field{"source", &Entry::source},
                    Field{"implementation", &Entry::implementation},
                    Field{"rules", &Entry::rules},
                    Field{"seed", &Entry::seed},
                    Field{"checks_version", &Entry::checks_version, Presence::added_later},
                    Field{"timing", &Entry::timing},
                    Field{"", &Entry::usage, Presence::inlined},
                    Field{"", &Entry::status, Presence::inlined},
                    Field{"warnings", &Entry::warnings},
                    Field{"checked", &Entry::checked, Presence::unless_empty},
                    Field{"variants", &Entry::variants},
                    Field{"challenge", &Entry::challenge, Presence::unless_empty},
                    Field{"marks", &Entry::marks, Presence::added_later},
                    Field{"provenance", &Entry::provenance, Presence::added_later},
                    Field{"seconds", &Entry::seconds, Presence::added_later},
                    Field{"submission", &Entry::submission, Presence::unless_empty},
                    Field{"submitted_at", &Entry::submitted_at, Presence::unless_empty},
                    Field{"contest_rules", &Entry::contest_rules, Presence::unless_empty},
                    Field{"conditions", &Entry::conditions, Presence::unless_empty},
                    Field{"contest_conditions", &Entry::contest_conditions, Presence::unless_empty},
                    Field{"checks", &Entry::checks, Presence::unless_empty},
                    Field{"also_tried", &Entry::also_tried, Presence::unless_empty},
                    // Last, so that a file that was cut short is known to be.
                    Field{"fingerprint", &Entry::fingerprint, Presence::added_later});
}

// clang-format on

// Accepted when one variant is and the others are unsupported or skipped; otherwise the first failure.
Status overall_status(const std::vector<VariantResult>& variants);

// The reason with no seed, and nothing that a compiler, the submission or the judge's machine wrote.
std::string public_reason(const Status& status, const std::string& seed);

// Of several runs of one case, the one with the median time. Its noise and its error cover them all.
CaseResult median_run(std::vector<CaseResult> runs);

// Each referee measures the floor anew. In a contest, all teams' grades must rest on the same one.
enum class Floors : unsigned char { its_own, the_references };

// Gives each of the entry's cases the reference's time for it.
void add_reference_times(Entry& entry, const Entry& reference, Floors floors);

Document to_document(const Entry& entry);
Document to_document(const Case& subject);
std::string to_yaml(const Entry& entry);

// Both throw InputError, with the line, for a damaged file.
Entry parse_entry(std::string_view bytes, const fs::path& name);
Entry read_entry(const fs::path& path);

}  // namespace opjudge
