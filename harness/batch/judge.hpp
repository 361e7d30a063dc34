// Judges compiled entries on one device.
#pragma once

#include <string>

#include "harness/batch/referee_link.hpp"
#include "harness/compile/operator_parts.hpp"
#include "harness/compile/submission.hpp"

namespace opjudge {

enum class Mode : unsigned char { all, correctness, performance };

struct JudgeSettings {
  Mode mode = Mode::all;
  bool direct = false;
  bool confined = true;
  std::string seed;       // empty for a fresh one for each entry
  Strings only_variants;  // empty for all
};

struct Judged {
  Entry entry;
  std::string compile_log;
  std::string run_log;
};

class Judge {
 public:
  // Throws Unavailable, with the back end's name and the cause, if the device or its compiler is missing.
  Judge(const std::string& backend, int device);

  const std::string& backend() const { return referee_.backend(); }
  const DeviceFacts& facts() const { return referee_.facts(); }
  const Toolchain& toolchain() const { return toolchain_; }

  // Throws Unavailable unless a runner can work beside the referee.
  void require_sharing();
  std::vector<Diagnostic> sources_of_noise() { return referee_.sources_of_noise(); }

  Judged judge(const std::string& team, const Event& event, const Compiled& compiled, const Limits& limits,
               const JudgeSettings& settings, const ProgressListener& listener);
  // The default implementation, which no limit of a contest's binds.
  Judged judge_reference(const Event& event, const JudgeSettings& settings, const ProgressListener& listener);

  std::string rules(const Event& event, const JudgeSettings& settings) const;
  // Compiles an organizer's own operator when it is first asked for.
  const OperatorParts& parts_of(const Operator& op);

  // Times the default alone, inside the referee.
  BaselineResult baseline(const Event& event, const std::string& variant, const Case& subject,
                          const std::string& seed, const Repeats& repeats);

 private:
  Job job_for(const Event& event, const std::string& variant, const std::string& seed);

  RefereeLink referee_;
  const Toolchain& toolchain_;
  std::map<std::string, OperatorParts> parts_;
};

// An entry with no measurements, for a file that this machine cannot run.
Entry skipped_entry(const std::string& team, const Event& event, const fs::path& file, const std::string& backend,
                    const std::string& cause);

std::string fresh_seed();

// 32 hexadecimal digits, from those or from a number. Throws InputError.
std::string parse_seed(std::string_view text);

}  // namespace opjudge
