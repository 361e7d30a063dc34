// Judges one submission on one device.
#include "harness/judge/judge.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "harness/judge/controls.hpp"
#include "harness/judge/seed.hpp"
#include "harness/judge/short_cases.hpp"
#include "harness/judge/task_code.hpp"
#include "harness/languages/cpp/cpp_language.hpp"
#include "harness/languages/python/c_function.hpp"
#include "harness/tasks/draw.hpp"

namespace opjudge {
namespace {

constexpr const char* custom_implementation = "CUSTOM_IMPL";
constexpr const char* default_implementation = "DEFAULT_REF_IMPL";

Entry entry_for(const Submission& submission, const Operator& op, const Backend& backend) {
  const Language* language = language_of(submission.record.source.file);
  return {.team = submission.record.team,
          .operator_name = op.name,
          .backend = backend.name,
          .unit = op.unit,
          .source = submission.record.source,
          .implementation = submission.is_reference ? default_implementation : custom_implementation,
          .submission = submission.record.id(),
          .submitted_at = submission.record.submitted_at,
          .language = language != nullptr ? language->name() : Entry{}.language};
}

Provenance provenance_of(const Submission& submission, const Rules& rules, const Device& device) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const CompilerFacts compiler = device.compiler(submission.language().as_in(*rules.contest));
  const Contest& contest = *rules.contest;
  return {.judge = "opjudge " OPJUDGE_VERSION,
          .host = printable(host.data()),
          .device_id = device.facts().identity,
          .driver = device.facts().driver,
          .noise = rules.options.noise,
          .compiler = printable(compiler.version),
          .flags = printable(join(compiler.flags, " ")),
          .commit = rules.options.commit,
          .contest = contest.name,
          .contest_file = printable(contest.file().string()),
          .contest_sha256 = contest.digest(),
          .suite = contest.suite(),
          .mode = name_of(rules.options.mode),
          .call_time = call_time_text(contest.limits),
          .memory = memory_text(contest.limits),
          .copies_sha256 = contest.copies_sha256,
          .entry_rules = describe_entry_rules(rules.of_operator->for_entries)};
}

Entry blank_entry(const Submission& submission, const Rules& rules, const Device& device) {
  const JudgeOptions& options = rules.options;
  const RulesHashes hashes(rules, device);
  Entry entry = entry_for(submission, rules.op(), device.backend());
  entry.device = device.model();
  entry.timing = device.timing();
  entry.seed = !options.seed.empty() ? options.seed : options.earlier ? options.earlier->entry.seed : fresh_seed();
  entry.checks_version = rules.checks_version();
  entry.provenance = provenance_of(submission, rules, device);
  entry.rules = hashes.rules();
  entry.contest_rules = hashes.contest_rules();
  entry.conditions = hashes.conditions(entry.team);
  entry.contest_conditions = hashes.contest_conditions(entry.team);
  entry.checks = hashes.checks().substr(0, 16);
  entry.fingerprint = hashes.fingerprint(submission.record);
  return entry;
}

Checked checked_in_all(const Entry& entry, const Rules& rules) {
  Checked checked;
  for (const VariantResult& variant : entry.variants) {
    checked.shapes += variant.checked.shapes;
    checked.calls += variant.checked.calls;
  }
  const Contest& contest = *rules.contest;
  if (!rules.of_operator->datasets.empty())
    checked.suite = contest.suite().empty() ? contest.name : contest.suite();
  const std::optional<Case> larger = larger_contest_case(*rules.of_operator, entry.backend);
  if (larger && entry.status.accepted())
    checked.note = fmt::format("--suite contest has larger cases, up to {}.", larger->label());
  return checked;
}

// The time, without that which a judging has spent waiting for others' turns at the device.
class OwnTime final : public TimeSource {
 public:
  explicit OwnTime(const TimeSource& time) : time_(time) {}

  Moment time_of_day() const override { return time_.time_of_day(); }
  Clock::time_point now() const override { return time_.now() - waited_; }
  void sleep(Seconds duration) const override { time_.sleep(duration); }
  void leave_out(Seconds waited) { waited_ += std::chrono::duration_cast<Clock::duration>(waited); }

 private:
  const TimeSource& time_;
  Clock::duration waited_{0};
};

// One call of judge(), from variant to variant.
class JudgingInProgress {
 public:
  JudgingInProgress(const Submission& submission, const Rules& rules, Device& device, Observer& observer)
      : submission_(submission), rules_(rules), options_(rules.options), device_(device), observer_(observer) {}

  JudgeResult run() {
    device_.parts_of(rules_.op());
    result_.program = build_and_report(submission_, rules_, device_, observer_);
    if (options_.rival) rival_program_ = build_and_report(*options_.rival, rules_, device_, observer_);
    // A further referee of a device that is known to work starts with its first job, as that job needs it.
    if (!options_.direct && !options_.shares_device) device_.require_sharing();

    const Clock::time_point start = time_.now();
    Entry& entry = result_.entry = blank_entry(submission_, rules_, device_);
    result_.compile_log = result_.program->log;
    if (options_.earlier) {
      result_.run_log = options_.earlier->run_log;
      entry.usage = options_.earlier->entry.usage;
    }
    for (const std::string& variant : rules_.of_operator->variants) entry.variants.push_back(result_for(variant));
    conclude(entry);
    entry.seconds = Seconds(time_.now() - start).count();
    entry.provenance.judged_at = device_.time().timestamp();
    observer_.finished(result_);
    return std::move(result_);
  }

 private:
  VariantResult result_for(const std::string& variant) {
    if (!options_.wants(variant)) return left_out(variant);
    VariantResult result = options_.rival ? alternate(variant) : sweep(variant);
    result.status = status_after_controls(result.status, variant, submission_, rules_, device_);
    return result;
  }

  Job job_for(const Submission& submission, const Program& program, const std::string& variant) const {
    const OperatorRules& of_operator = *rules_.of_operator;
    Job job = job_with_cases(rules_, variant, result_.entry.seed, device_);
    job.launch = program.variants.at(variant).launch;
    if (options_.direct && !job.launch.can_run_in_referee())
      throw InputError(submission.sources.name +
                       " is Python, and only a C++ file can run inside the referee, as --direct does");
    job.limits = rules_.limits_for(submission);
    job.timed = options_.mode != Mode::correctness;
    job.direct = options_.direct;
    job.shares_device = options_.shares_device;
    // Others are held against a reference: on an H100, one that allocates took 10% longer while its host was
    // compiling. A batch meets hundreds of problems, though, and its compilers would hardly run.
    job.stops_compilers = submission.is_reference && !rules_.op().problem;
    job.only_small = submission.build_options.interpreted;
    if (job.only_small) job.limits.call_time *= 10;
    job.sanitized = submission.build_options.sanitized;
    job.dump = options_.dump.empty() || of_operator.variants.size() == 1 ? options_.dump : options_.dump / variant;
    job.dump_first = options_.dump_first;
    return job;
  }

  ProgressListener listener() const {
    return [this](const Progress& progress) {
      observer_.progress((static_cast<double>(result_.entry.variants.size()) + progress.fraction) /
                             static_cast<double>(rules_.of_operator->variants.size()),
                         progress.label);
    };
  }

  VariantResult left_out(const std::string& variant) const {
    const VariantResult* kept = options_.earlier ? options_.earlier->entry.find(variant) : nullptr;
    if (kept == nullptr || kept->left_out)
      return {.variant = variant, .status = {Verdict::skipped, "It was left out by --variant."}, .left_out = true};
    VariantResult result = *kept;
    const std::string& seed = options_.earlier->entry.seed_of(*kept);
    result.seed = seed == result_.entry.seed ? "" : seed;
    return result;
  }

  VariantResult sweep(const std::string& variant) {
    if (const Status& built = result_.program->variants.at(variant).status; !built.accepted())
      return {variant, built};
    const Job job = job_for(submission_, *result_.program, variant);
    Outcome outcome = sweep_in_new_runner(job, listener());
    if (outcome.implementation == default_implementation) result_.entry.implementation = default_implementation;
    result_.run_log += printable(outcome.output, true);
    if (may_take_several_runners(job)) {
      const auto sweep_again = [this](const Job& again) {
        Outcome later = sweep_in_new_runner(again, [this](const Progress& at) { listener()({1, at.label}); });
        if (!later.result.status.accepted()) result_.run_log += printable(later.output, true);
        return std::move(later.result);
      };
      outcome.result =
          time_short_cases_again(outcome.result, job, device_.backend().short_time, time_, sweep_again);
    }
    for (CaseResult& timed : outcome.result.cases) timed.no_floor = !rules_.op().has_floor;
    if (!outcome.result.cases.empty())
      std::ranges::copy(options_.doubts, std::back_inserter(outcome.result.doubts));
    return std::move(outcome.result);
  }

  Outcome sweep_in_new_runner(const Job& job, const ProgressListener& tell) {
    Outcome outcome = device_.sweep(job, tell);
    if (outcome.was_crowded) throw WasCrowded{outcome.result.status.verdict};
    // The referee has been replaced by now, and with it whatever state the device was left in.
    if (outcome.result.status.verdict == Verdict::judge_error) outcome = device_.sweep(job, tell);

    time_.leave_out(outcome.waited);
    result_.had_room &= outcome.had_room;
    Usage& usage = result_.entry.usage;
    if (!outcome.usage.confinement.empty()) usage.confinement = outcome.usage.confinement;
    for (const auto bytes : {&PeakMemory::host_bytes, &PeakMemory::device_bytes})
      usage.peak_memory.*bytes = std::max(usage.peak_memory.*bytes, outcome.usage.peak_memory.*bytes);
    return outcome;
  }

  // The small suites are for a quick answer, and rounds have a runner each. A runner that compiles may take
  // seconds, which is spent only where its entry meets others in C++.
  bool may_take_several_runners(const Job& job) const {
    return !rules_.contest->has_small_suite() && !options_.only_ranked && !job.direct &&
           (!job.launch.traits.compiles || contains(rules_.op().languages, "cpp"));
  }

  VariantResult alternate(const std::string& variant) {
    AlternationResult paired{
        {result_.program->variants.at(variant).status, rival_program_->variants.at(variant).status}};
    if (paired.statuses[0].accepted() && paired.statuses[1].accepted())
      paired = device_.alternate(
          {{job_for(submission_, *result_.program, variant), job_for(*options_.rival, *rival_program_, variant)}},
          listener());
    result_.paired.push_back({variant, paired});
    return {variant, paired.statuses[0]};
  }

  void conclude(Entry& entry) const {
    entry.status = overall_status(entry.variants);
    entry.checked = checked_in_all(entry, rules_);
    if (options_.direct)
      entry.warnings.emplace_back("It ran inside the referee (--direct), so its times cannot be ranked.");
    if (submission_.build_options.interpreted)
      entry.warnings.emplace_back("It ran in Triton's interpreter on small cases only, and is not ranked.");
    for (const VariantResult& variant : entry.variants) {
      for (const std::string& warning : variant.warnings)
        entry.warnings.push_back(entry.variants.size() > 1 ? variant.variant + ": " + warning : warning);
    }
    if (submission_.is_reference) return add_reference_times(entry, entry, Floors::its_own);
    if (options_.reference) add_reference_times(entry, *options_.reference, Floors::the_references);

    const std::string& likeness = entry.source.likeness;
    const fs::path starter_file = rules_.op().starter(extension_of(submission_.sources.path), device_.backend());
    const Sources starter{.text = read_if_present(starter_file), .path = starter_file};
    if (!likeness.empty() && likeness == starter.likeness()) entry.marks.emplace_back("starter");
    if (entry.implementation == default_implementation ||
        likeness == device_.reference_source(rules_.op()).likeness())
      entry.marks.emplace_back("default");
  }

  const Submission& submission_;
  const Rules& rules_;
  const JudgeOptions& options_;
  Device& device_;
  Observer& observer_;
  OwnTime time_{device_.time()};
  JudgeResult result_;
  std::shared_ptr<const Program> rival_program_;
};

// Another benchmark's problem has no adapter for a C++ file to be compiled behind.
const Language& builder_of(const Submission& submission, const Rules& rules) {
  const Language& language = submission.language().as_in(*rules.contest);
  return rules.op().problem && &language == &cpp_language() ? c_function_language(rules.contest->python) : language;
}

// Accepted if it may be built.
Status admission_of(const Submission& submission, const Rules& rules) {
  const Operator& op = rules.op();
  if (op.problem && !op.problem->obstacle.empty()) return {Verdict::skipped, op.problem->obstacle};
  if (!contains(op.languages, submission.language().name()))
    return {Verdict::unsupported, op.name + " takes only Python submissions" +
                                      (op.languages.size() > 1 ? " and solutions in JSON." : ".")};
  if (std::string obstacle = task_code_of(op).obstacle(*rules.contest); !obstacle.empty())
    return {Verdict::skipped, std::move(obstacle)};
  if (submission.is_reference) return {};
  if (!submission.sources.refusal.empty()) return {Verdict::compile_error, submission.sources.refusal};
  const Strings& languages = rules.contest->languages_of(*rules.of_operator);
  if (contains(languages, submission.language().name())) return {};
  return {Verdict::rule_violation,
          fmt::format("The contest takes only submissions in {}, and {} is in {}.", join(languages),
                      submission.sources.name, submission.language().name())};
}

}  // namespace

JudgeResult judge(const Submission& submission, const Rules& rules, Device& device, Observer& observer) {
  return JudgingInProgress(submission, rules, device, observer).run();
}

std::shared_ptr<const Program> build(const Submission& submission, const Rules& rules, const Device& device) {
  const std::optional<Launch> built_ahead =
      submission.is_reference ? device.parts_of(rules.op()).reference : std::nullopt;
  if (built_ahead)
    return std::make_shared<const Program>(Program::alike(rules.of_operator->variants, {{}, *built_ahead}));
  if (const Status admission = admission_of(submission, rules); !admission.accepted())
    return std::make_shared<const Program>(Program::alike(rules.of_operator->variants, {admission}));
  return std::make_shared<const Program>(device.build(builder_of(submission, rules), submission.sources,
                                                      rules.build_request(submission, device.target())));
}

std::shared_ptr<const Program> build_and_report(const Submission& submission, const Rules& rules,
                                                const Device& device, Observer& observer) {
  if (submission.program) return submission.program;
  observer.progress(0, "compiling");
  std::shared_ptr<const Program> program = build(submission, rules, device);
  observer.built(*program);
  return program;
}

Program build_for(const Submission& submission, const Rules& rules, const Target& target) {
  if (const Status admission = admission_of(submission, rules); !admission.accepted())
    return Program::alike(rules.of_operator->variants, {admission});
  return builder_of(submission, rules).build(submission.sources, rules.build_request(submission, target));
}

Submission reference_submission(const Operator& op, const Device& device) {
  Submission submission = Submission::of(std::string(reference_team), op, device.reference_source(op));
  submission.record.backends = {device.backend().name};
  submission.is_reference = true;
  return submission;
}

Entry entry_without_device(const Submission& submission, const OperatorRules& rules, const Backend& backend,
                           const std::string& cause) {
  Entry entry = entry_for(submission, *rules.op, backend);
  entry.device = "no " + backend.name + " device";
  entry.status = {Verdict::skipped, "On this machine " + printable(cause) + "."};
  entry.provenance.judged_at = system_time().timestamp();
  for (const std::string& variant : rules.variants) entry.variants.push_back({variant, entry.status});
  return entry;
}

Job blank_job(const OperatorRules& rules, const std::string& variant, const std::string& seed,
              const Device& device) {
  const OperatorParts parts = device.parts_of(*rules.op);
  Job job{.plugin = parts.plugin,
          .reference_object = parts.reference ? parts.reference->object : "",
          .variant = variant,
          .seed = seed,
          .tolerance = rules.tolerance,
          .usual_tolerance = rules.op->tolerance};
  for (const auto& [name, file] : rules.data_files) job.data_files[name] = file.path;
  job.drawn.version = rules.op->checks_version();
  return job;
}

Job job_with_cases(const Rules& rules, const std::string& variant, const std::string& seed, const Device& device) {
  const OperatorRules& of_operator = *rules.of_operator;
  const std::string& backend = device.backend().name;
  Job job = blank_job(of_operator, variant, seed, device);
  job.ranked = cases_for(of_operator.ranked, backend, variant);
  if (rules.options.mode != Mode::performance) {
    job.unranked = cases_for(of_operator.unranked, backend, variant);
    job.datasets = of_operator.datasets;
  }
  job.drawn = draw_checks(rules.op(),
                          {seed, backend, variant, job.datasets, job.unranked, job.ranked, rules.checks_version()});
  if (const std::optional<Problem>& problem = rules.op().problem; problem && job.datasets.size() > 1)
    job.drawn.cases = problem->closing;
  if (rules.options.only_ranked) job.drop_unranked_cases();
  task_code_of(rules.op()).describe_to_referee(rules, device, job);
  return job;
}

}  // namespace opjudge
