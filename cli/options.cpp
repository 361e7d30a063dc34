// Groups of flags that several commands have.
#include "cli/options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <limits>

#include "cli/command.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/judge/seed.hpp"
#include "harness/results/results.hpp"
#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/layers.hpp"

namespace opjudge::cli {
namespace {

Strings variants_of(const std::vector<const OperatorRules*>& operators) {
  Strings all;
  for (const OperatorRules* rules : operators) {
    std::ranges::copy_if(rules->variants, std::back_inserter(all),
                         [&](const std::string& name) { return !contains(all, name); });
  }
  return all;
}

std::string parse_library(const std::string& text) {
  std::string name = lowercase(text);
  if (!enum_named<Library>(name)) throw InputError(unknown_name("library", name, enum_names<Library>()));
  return name;
}

std::string parse_existing_path(const std::string& text) {
  if (!fs::exists(text)) throw InputError(text + ": there is no such file or folder");
  return fs::absolute(text).lexically_normal();
}

int parse_device_number(const std::string& text) {
  if (text.size() > 4 || text.find_first_not_of("0123456789") != std::string::npos)
    throw InputError(fmt::format("'{}' is not a device's number", shorten(text, 40)));
  return std::stoi(text);
}

// Any start of a timestamp will do, since they are compared as text.
std::string parse_start_of_timestamp(const std::string& text) {
  constexpr std::string_view shape = "0000-00-00T00:00:00.000Z";
  std::string digits_out = text;
  std::ranges::replace_if(digits_out, [](unsigned char c) { return std::isdigit(c) != 0; }, '0');
  if (text.size() < 10 || !shape.starts_with(digits_out))
    throw InputError("'" + text + "' is not like 2026-03-01 or 2026-03-01T12:00");
  return text;
}

}  // namespace

void ContestOptions::declare(Flags& flags) {
  flags.text({"--contest", "FILE", "The contest file; by default contest.yaml, if it is here"}, file);
  flags.texts({"--operators", "PATH", "Operators of your own, or other benchmarks' problems"}, operator_dirs);
  flags.choice({"--rules", "NAME", "For those problems: strict, or native for their own data and tolerance"},
               problem_rules, problem_rules_names);
  declare_python(flags, python);
}

void ContestOptions::declare_suite(Flags& flags) {
  flags.choice({"--suite", "NAME", "smoke, quick or contest; replaces a contest's ranked cases"}, suite,
               suite_names);
}

void ContestOptions::declare_memory_limit(Flags& flags) {
  flags.value({"--memory-limit", "SIZE", "Host memory, as in 1Gi"}, memory, parse_memory_limit);
}

void ContestOptions::declare_limits(Flags& flags) {
  flags.value({"--time-limit", "TIME", "For one call, as in 2s"}, call_time, parse_duration);
  declare_memory_limit(flags);
  flags.value({"--compile-limit", "TIME", "For all of a submission's compiling, as in 2min"}, compile_time,
              parse_duration);
  flags.choice({"--precision", "TYPE", "The least arithmetic for an f32 problem in Python: f32, tf32, f16 or bf16"},
               precision, enum_names<Precision>());
  flags.values({"--forbid", "LIBRARY", "A library that submissions may not use, as in cublas or torch"}, forbidden,
               parse_library);
  flags.choice({"--baseline", "NAME", "What a problem's speed-up is measured against: eager, or compile"}, baseline,
               enum_names<Baseline>());
  flags.values({"--readable", "PATH", "Something more that submissions' compilers and runners may read"}, readable,
               parse_existing_path);
  flags.values({"--environment", "NAME", "A variable that they inherit, as in CUTLASS_PATH"}, environment,
               parse_variable_name);
}

void ContestOptions::declare_unconfined(Flags& flags) {
  flags.toggle("--unconfined", unconfined, "Confine nothing; only for files that you would run yourself");
}

RuleFlags ContestOptions::rule_flags() const {
  RuleFlags flags{file, suite, {.python = printable(python), .problem_rules = problem_rules}, unconfined};
  if (call_time) flags.origin.call_time = fmt::format("{}s", call_time->count());
  if (compile_time) flags.origin.compile_time = fmt::format("{}s", compile_time->count());
  if (memory) flags.origin.memory = std::to_string(count_of(*memory));
  if (!precision.empty()) flags.origin.entry_rules.push_back("precision " + precision);
  if (!baseline.empty()) flags.origin.entry_rules.push_back("baseline " + baseline);
  flags.origin.readable = readable;
  flags.origin.environment = environment;
  for (const std::string& library : forbidden) flags.origin.entry_rules.push_back("forbid " + library);
  for (const std::string& folder : operator_dirs) flags.origin.operator_dirs.push_back(fs::absolute(folder));
  return flags;
}

RuleFlags ContestOptions::rule_flags_with_usual_file() const {
  RuleFlags flags = rule_flags();
  if (file.empty() && fs::exists("contest.yaml")) flags.contest_file = "contest.yaml";
  return flags;
}

Contest ContestOptions::load(Catalogue& catalogue, const std::string& default_suite) const {
  return named_contest(rule_flags_with_usual_file(), default_suite, catalogue);
}

void ContestOptions::require_confinement() const {
  if (unconfined || is_confined(available_layers())) return;
  throw Unavailable(
      "this machine cannot confine submissions; `opjudge doctor` says why, and --unconfined runs them with "
      "all of your rights");
}

void DeviceOptions::declare(Flags& flags) {
  declare_backend(flags);
  declare_number(flags);
}

void DeviceOptions::declare_backend(Flags& flags) {
  flags.texts({"--backend", "NAME", "Only this back end: " + join(backend_names())}, backends);
}

void DeviceOptions::declare_number(Flags& flags) {
  flags.value({"--device", "N", "The device's number; by default 0, and for a whole contest all"}, number,
              parse_device_number);
}

std::vector<const Backend*> DeviceOptions::chosen(const Contest& contest) const {
  const Strings named = spelled_choices("--backend", backends, backend_names());
  std::vector<const Backend*> result;
  for (const std::string& name : named.empty() ? contest.backends : named) {
    if (!contains(contest.backends, name))
      throw InputError(
          fmt::format("--backend: the contest '{}' is judged on {} only", contest.name, join(contest.backends)));
    result.push_back(&backend_named(name));
  }
  return result;
}

Strings DeviceOptions::chosen_names(const Contest& contest) const {
  Strings names;
  for (const Backend* backend : chosen(contest)) names.push_back(backend->name);
  return names;
}

std::vector<const Backend*> DeviceOptions::chosen_with_gpus_first(const Contest& contest) const {
  std::vector<const Backend*> result = chosen(contest);
  if (backends.empty()) std::ranges::stable_partition(result, [](const Backend* one) { return !one->is_host; });
  return result;
}

void SlurmOptions::declare(Flags& flags) {
  flags.toggle("--slurm", is_used, "Judge in jobs on a Slurm cluster, over a shared folder");
  flags.texts({"--slurm-arg", "ARG", "One more option for sbatch, as in --slurm-arg=--gpus=1"},
              settings.sbatch_options);
  flags.needs("--slurm-arg", "--slurm");
}

void SlurmOptions::declare_tasks(Flags& flags) {
  flags.value({"--tasks", "N", "The job array's size; by default one task for eight entries"}, settings.tasks,
              [](const std::string& text) { return static_cast<std::size_t>(parse_positive(text)); });
  flags.needs("--tasks", "--slurm");
}

void SelectionOptions::declare(Flags& flags) {
  declare_operator(flags);
  declare_variant(flags);
  declare_seed(flags);
}

void SelectionOptions::declare_operator(Flags& flags) {
  flags.texts({"--operator", "NAME", "Only this operator"}, operators);
}

void SelectionOptions::declare_variant(Flags& flags) {
  flags.texts({"--variant", "NAME", "Only this variant"}, variants);
}

void SelectionOptions::declare_seed(Flags& flags) {
  flags.value({"--seed", "N", "A number, or an entry's seed, to repeat its inputs"}, seed, parse_seed);
}

std::vector<const OperatorRules*> SelectionOptions::chosen(const Catalogue& catalogue,
                                                           const Contest& contest) const {
  const Strings names = spelled_choices("--operator", operators, catalogue.names());
  for (const std::string& name : names) {
    if (contest.find(name) == nullptr)
      throw InputError(fmt::format("the contest '{}' does not include {}", contest.name, name));
  }
  std::vector<const OperatorRules*> result;
  for (const OperatorRules& rules : contest.operators) {
    if (names.empty() || contains(names, rules.op->name)) result.push_back(&rules);
  }
  const Strings wanted = spelled_choices("--variant", variants, variants_of(result));
  std::erase_if(result, [&](const OperatorRules* rules) {
    return !wanted.empty() && std::ranges::find_first_of(rules->variants, wanted) == rules->variants.end();
  });
  return result;
}

void SelectionOptions::take_in_named_variants(Contest& contest) const {
  for (OperatorRules& rules : contest.operators)
    take_in_variants(rules, split(lowercase(join(variants, ",")), ','));
}

JudgeOptions SelectionOptions::judge_options(const std::vector<const OperatorRules*>& among) const {
  return {.seed = seed, .only_variants = spelled_choices("--variant", variants, variants_of(among))};
}

void declare_teams(Flags& flags, Strings& teams) { flags.texts({"--team", "NAME", "Only this team"}, teams); }

void declare_stale_before(Flags& flags, std::string& moment) {
  flags.value({"--stale-before", "TIME", "Judge again what was judged before, as in 2026-03-01T12:00 (UTC)"},
              moment, parse_start_of_timestamp);
}

void declare_no_reference(Flags& flags, bool& no_reference) {
  flags.toggle("--no-reference", no_reference, "Do not time the reference, which leaves out the speed-up");
}

Strings spelled_choices(const std::string& flag, const Strings& values, const Strings& known) {
  Strings chosen;
  for (const std::string& part : split(join(values, ","), ',')) {
    try {
      if (part.empty()) continue;
      if (std::string name = spelled_choice(flag.substr(2), part, known); !contains(chosen, name))
        chosen.push_back(std::move(name));
    } catch (const InputError& error) {
      throw InputError(flag + ": " + error.what());
    }
  }
  return chosen;
}

void declare_python(Flags& flags, std::string& interpreter) {
  flags.value(
      {"--python", "PATH", "The interpreter for Python submissions; by default $OPJUDGE_PYTHON, or python3"},
      interpreter,
      [](const std::string& name) { return contains(name, "/") ? fs::absolute(name).string() : name; });
}

int parse_positive(const std::string& text) {
  const std::int64_t value = parse_count(text);
  if (value < 1 || value > std::numeric_limits<int>::max())
    throw InputError("'" + text + "' is not from 1 to 2^31 - 1");
  return static_cast<int>(value);
}

void upgrade_results(const fs::path& folder) {
  if (has_uploads_outside_record(folder)) move_uploads_into_record(folder);
}

Strings operator_names(const std::vector<const OperatorRules*>& operators) {
  Strings names(operators.size());
  std::ranges::transform(operators, names.begin(), [](const OperatorRules* rules) { return rules->op->name; });
  return names;
}

void prepare_folder(const std::string& flag, const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure && access(folder.c_str(), W_OK) != 0) failure.assign(errno, std::generic_category());
  if (failure)
    throw InputError(fmt::format("{}: cannot write to {}: {}", flag, folder.string(), failure.message()));
}

}  // namespace opjudge::cli
