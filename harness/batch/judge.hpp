// Judges compiled entries on one device.
#pragma once

#include <string>

#include "harness/batch/referee_link.hpp"
#include "harness/compile/operator_parts.hpp"
#include "harness/compile/submission.hpp"
#include "scoring/results_folder.hpp"

namespace opjudge {

enum class Mode : unsigned char { all, correctness, performance };
inline const Strings mode_names{"all", "correctness", "performance"};

struct JudgeSettings {
  Mode mode = Mode::all;
  bool direct = false;
  std::string seed;       // empty for a fresh one for each entry
  Strings only_variants;  // empty for all
  std::string commit;     // of the tree, for the record
  std::string noise;      // what disturbs the device, for the record
  bool sanitized = false;
  fs::path dump;            // a folder for the call that fails; may be empty
  bool dump_first = false;  // and for the first call, until one does
};

class Judge {
 public:
  // Throws Unavailable, with the back end's name and the cause, if the device or its compiler is missing.
  Judge(const std::string& backend, int device, Wrapping wrapping = {});

  const std::string& backend() const { return referee_.backend(); }
  const DeviceFacts& facts() const { return referee_.facts(); }
  const std::vector<DeviceFacts>& all_devices() const { return referee_.all_devices(); }
  const Toolchain& toolchain() const { return toolchain_; }

  // Throws Unavailable unless a runner can work beside the referee.
  void require_sharing();
  std::vector<Diagnostic> sources_of_noise() { return referee_.request<Noise>(Noise{}).sources; }
  RefereeLink& referee() { return referee_; }

  Judged judge(const std::string& team, const Event& event, const Compiled& compiled, const Contest& contest,
               const JudgeSettings& settings, const ProgressListener& listener);
  // The default implementation, which no limit of a contest's binds.
  Judged judge_reference(const Event& event, const Contest& contest, const JudgeSettings& settings,
                         const ProgressListener& listener);

  std::string rules(const Event& event, const JudgeSettings& settings) const;
  // Compiles an organizer's own operator when it is first asked for.
  const OperatorParts& parts_of(const Operator& op);

  // Times the default alone, inside the referee.
  BaselineResult baseline(const Event& event, const std::string& variant, const Case& subject,
                          const std::string& seed, const Repeats& repeats);

  // With no object and no cases yet.
  Job job_for(const Event& event, const std::string& variant, const std::string& seed);

 private:
  Entry blank_entry(const std::string& team, const Event& event, const Sources& sources, const Contest& contest,
                    const JudgeSettings& settings);

  RefereeLink referee_;
  const Toolchain& toolchain_;
  std::map<std::string, OperatorParts> parts_;
};

// An entry with no measurements, for a file that this machine cannot run.
Entry skipped_entry(const std::string& team, const Event& event, const fs::path& file, const std::string& backend,
                    const std::string& cause);

// Changes with whatever could change an entry's result, apart from its seed.
std::string fingerprint_of(const std::string& team, const Event& event, const Sources& sources,
                           const Contest& contest, const std::string& rules, const Toolchain& toolchain);

// No limit of a contest's binds the default.
Limits reference_limits(bool confined);

std::string fresh_seed();

// 32 hexadecimal digits, from those or from a number. Throws InputError.
std::string parse_seed(std::string_view text);

}  // namespace opjudge
