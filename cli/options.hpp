// Groups of flags that several commands have. Each function throws InputError that names the flag.
#pragma once

#include <optional>
#include <string>

#include "cli/flags.hpp"
#include "harness/judge/local_device.hpp"
#include "harness/queue/workers.hpp"

namespace opjudge::cli {

// Which rules apply.
struct ContestOptions {
  std::string file;
  std::string suite;
  Strings operator_dirs;
  std::string problem_rules;
  std::string python;
  std::optional<Seconds> call_time;
  std::optional<Seconds> compile_time;
  std::optional<Bytes> memory;
  std::string precision;
  std::string baseline;
  Strings readable;
  Strings environment;
  Strings forbidden;
  bool unconfined = false;

  void declare(Flags& flags);  // --contest, --operators and --python
  void declare_suite(Flags& flags);
  void declare_memory_limit(Flags& flags);
  void declare_limits(Flags& flags);  // that, the limits on time, --precision and --forbid
  void declare_unconfined(Flags& flags);

  // --contest, or contest.yaml if the current folder has one, or the suite; with the limits.
  Contest load(Catalogue& catalogue, const std::string& default_suite) const;
  RuleFlags rule_flags() const;
  // The same with contest.yaml, if no file is named and the current folder has one.
  RuleFlags rule_flags_with_usual_file() const;

  // Throws Unavailable where nothing can confine a submission, unless --unconfined was given.
  void require_confinement() const;
};

// Where to judge.
struct DeviceOptions {
  Strings backends;
  std::optional<int> number;

  void declare(Flags& flags);  // both
  void declare_backend(Flags& flags);
  void declare_number(Flags& flags);

  std::vector<const Backend*> chosen(const Contest& contest) const;
  Strings chosen_names(const Contest& contest) const;
  std::vector<const Backend*> chosen_with_gpus_first(const Contest& contest) const;  // unless --backend orders them
};

// Whether to judge on a Slurm cluster.
struct SlurmOptions {
  bool is_used = false;
  SlurmSettings settings;

  void declare(Flags& flags);
  void declare_tasks(Flags& flags);

  std::optional<SlurmSettings> chosen() const { return is_used ? std::optional(settings) : std::nullopt; }
};

// What to judge.
struct SelectionOptions {
  Strings operators;
  Strings variants;
  std::string seed;

  void declare(Flags& flags);  // all three
  void declare_operator(Flags& flags);
  void declare_variant(Flags& flags);
  void declare_seed(Flags& flags);

  // Those of the contest's operators that --operator and --variant leave.
  std::vector<const OperatorRules*> chosen(const Catalogue& catalogue, const Contest& contest) const;
  // See take_in_variants.
  void take_in_named_variants(Contest& contest) const;
  JudgeOptions judge_options(const std::vector<const OperatorRules*>& among) const;
};

// A team's name may hold commas, so --team is repeated and never split.
void declare_teams(Flags& flags, Strings& teams);
void declare_stale_before(Flags& flags, std::string& moment);
void declare_no_reference(Flags& flags, bool& no_reference);

// As `known` spells them. Each value may be several, between commas.
Strings spelled_choices(const std::string& flag, const Strings& values, const Strings& known);

// A path is made absolute, since it is stored and passed on.
void declare_python(Flags& flags, std::string& interpreter);

int parse_positive(const std::string& text);

// Brings a results folder of an earlier release up to date, if it is one.
void upgrade_results(const fs::path& folder);

Strings operator_names(const std::vector<const OperatorRules*>& operators);

// Makes it, and makes sure that it can be written.
void prepare_folder(const std::string& flag, const fs::path& folder);

}  // namespace opjudge::cli
