// Judges compiled entries on one device.
#include "harness/batch/judge.hpp"

#include <fmt/format.h>
#include <sys/random.h>

#include <charconv>

#include "base/sha256.hpp"

namespace opjudge {
namespace {

// Changes whenever times from before and after the change cannot be compared.
constexpr int method_version = 2;

}  // namespace

Limits reference_limits(bool confined) {
  Limits limits;
  limits.confined = confined;
  limits.call_time = Seconds{600};
  limits.variant_time = Seconds{24 * 3600};
  limits.memory = mebibytes(std::uint64_t{1} << 24U);
  return limits;
}

Judge::Judge(const std::string& backend, int device, Wrapping wrapping) try
    : referee_(backend, device, std::move(wrapping)),
      toolchain_(find_toolchain(backend, referee_.facts().architecture)) {
} catch (const Unavailable& cause) {
  throw Unavailable(fmt::format("the {} back end is not usable: {}", backend, cause.what()));
}

void Judge::require_sharing() {
  if (const std::string obstacle = referee_.obstacle_to_sharing(); !obstacle.empty()) {
    throw Unavailable(obstacle + "; `opjudge run --direct` works there, unranked");
  }
}

std::string Judge::rules(const Event& event, const JudgeSettings& settings) const {
  const std::string method = fmt::format("{} {} {} {}", method_version, referee_.timing(),
                                         static_cast<int>(settings.mode), settings.direct);
  return rules_hash(event, backend(), method);
}

const OperatorParts& Judge::parts_of(const Operator& op) {
  if (!parts_.contains(op.name)) parts_[op.name] = prepare_operator(op, toolchain_);
  return parts_.at(op.name);
}

Job Judge::job_for(const Event& event, const std::string& variant, const std::string& seed) {
  const OperatorParts& parts = parts_of(*event.op);
  Job job{.libraries = toolchain_.runtime_folders,
          .plugin = parts.plugin,
          .reference_object = parts.reference,
          .variant = variant,
          .seed = seed,
          .tolerance = event.tolerance,
          .usual_tolerance = event.op->tolerance};
  for (const auto& [name, file] : event.data_files) job.data_files[name] = file.path;
  return job;
}

BaselineResult Judge::baseline(const Event& event, const std::string& variant, const Case& subject,
                               const std::string& seed, const Repeats& repeats) {
  Job job = job_for(event, variant, seed);
  job.ranked = {subject};
  return referee_.baseline({job, repeats});
}

Entry Judge::blank_entry(const std::string& team, const Event& event, const Sources& sources,
                         const Contest& contest, const JudgeSettings& settings) {
  const Operator& op = *event.op;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  Entry entry{.team = team,
              .operator_name = op.name,
              .backend = backend(),
              .device = printable(facts().name),
              .unit = op.unit,
              .file = sources.name,
              .sha256 = sources.sha256,
              .implementation = "CUSTOM_IMPL",
              .rules = rules(event, settings),
              .seed = settings.seed.empty() ? fresh_seed() : settings.seed,
              .timing = referee_.timing(),
              .path = printable(sources.path.string()),
              .digest = sources.digest(),
              .likeness = sources.likeness(),
              .provenance = {.judge = "opjudge " OPJUDGE_VERSION,
                             .host = printable(host.data()),
                             .device_id = facts().identity,
                             .driver = facts().driver,
                             .noise = settings.noise,
                             .compiler = printable(toolchain_.version),
                             .flags = printable(join(toolchain_.flags, " ")),
                             .commit = settings.commit,
                             .contest = contest.name,
                             .contest_file = printable(contest.file.string()),
                             .contest_sha256 = contest.file.empty() ? "" : sha256_hex(contest.text),
                             .suite = contest.suite,
                             .mode = mode_names[static_cast<std::size_t>(settings.mode)],
                             .call_time = fmt::format("{}s", contest.limits.call_time.count()),
                             .memory = std::to_string(count_of(contest.limits.memory))}};
  entry.fingerprint = fingerprint_of(team, event, sources, contest, entry.rules, toolchain_);
  const Sources starter{.text = read_if_present(starter_file(op, lowercase(sources.path.extension().string())))};
  if (!entry.likeness.empty() && entry.likeness == starter.likeness()) entry.marks.emplace_back("starter");
  if (settings.direct)
    entry.warnings.emplace_back("It ran inside the referee (--direct), so its times cannot be ranked.");
  return entry;
}

Judged Judge::judge(const std::string& team, const Event& event, const Compiled& compiled, const Contest& contest,
                    const JudgeSettings& settings, const ProgressListener& listener) {
  const auto start = Clock::now();
  Judged judged{blank_entry(team, event, compiled.sources, contest, settings), compiled.log};
  Entry& entry = judged.entry;
  for (const std::string& variant : event.variants) {
    const auto done = static_cast<double>(entry.variants.size());
    const auto& [ruling, object] = compiled.variants.at(variant);
    const bool wanted = settings.only_variants.empty() || contains(settings.only_variants, variant);
    if (!wanted || !ruling.accepted()) {
      entry.variants.push_back({variant, wanted ? ruling : Ruling{Verdict::skipped, std::string(left_out_reason)}});
      continue;
    }
    Job job = job_for(event, variant, entry.seed);
    job.object = object;
    job.ranked = cases_for(event.ranked, backend(), variant);
    if (settings.mode != Mode::performance) {
      job.unranked = cases_for(event.unranked, backend(), variant);
      job.datasets = event.datasets;
    }
    job.limits = compiled.is_reference ? reference_limits(contest.limits.confined) : contest.limits;
    job.timed = settings.mode != Mode::correctness;
    job.direct = settings.direct;
    job.sanitized = settings.sanitized;
    job.dump = settings.dump.empty() || event.variants.size() == 1 ? settings.dump : settings.dump / variant;
    job.dump_first = settings.dump_first;
    const auto tell = [&](const Progress& progress) {
      listener({(done + progress.fraction) / static_cast<double>(event.variants.size()), progress.label});
    };
    Outcome outcome = referee_.judge(job, tell);
    // The referee has been replaced by now, and with it whatever state the device was left in.
    if (outcome.result.ruling.verdict == Verdict::judge_error) outcome = referee_.judge(job, tell);
    if (!outcome.usage.confinement.empty()) entry.usage.confinement = outcome.usage.confinement;
    entry.usage.peak_host = std::max(entry.usage.peak_host, outcome.usage.peak_host);
    entry.usage.peak_device = std::max(entry.usage.peak_device, outcome.usage.peak_device);
    if (outcome.implementation == "DEFAULT_REF_IMPL") entry.implementation = outcome.implementation;
    for (const std::string& warning : outcome.warnings) {
      entry.warnings.push_back(event.variants.size() > 1 ? variant + ": " + warning : warning);
    }
    judged.run_log += printable(outcome.output, true);
    entry.variants.push_back(std::move(outcome.result));
  }
  entry.ruling = overall_ruling(entry.variants);
  const bool is_default = entry.implementation == "DEFAULT_REF_IMPL" ||
                          entry.likeness == parts_of(*event.op).reference_source.likeness();
  if (is_default && !compiled.is_reference) entry.marks.emplace_back("default");
  entry.seconds = Seconds(Clock::now() - start).count();
  entry.provenance.judged_at = timestamp();
  return judged;
}

Judged Judge::judge_reference(const Event& event, const Contest& contest, const JudgeSettings& settings,
                              const ProgressListener& listener) {
  const OperatorParts& parts = parts_of(*event.op);
  Compiled compiled = alike_for_all(event, parts.reference_source, {{}, parts.reference});
  compiled.is_reference = true;
  Judged judged = judge(std::string(reference_team), event, compiled, contest, settings, listener);
  judged.entry.implementation = "DEFAULT_REF_IMPL";
  add_reference_times(judged.entry, judged.entry);
  return judged;
}

Entry skipped_entry(const std::string& team, const Event& event, const fs::path& file, const std::string& backend,
                    const std::string& cause) {
  Entry entry{.team = team,
              .operator_name = event.op->name,
              .backend = backend,
              .device = "no " + backend + " device",
              .unit = event.op->unit,
              .file = printable(decode(file.filename().string())),
              .implementation = "CUSTOM_IMPL",
              .ruling = {Verdict::skipped, "On this machine " + printable(cause) + "."}};
  for (const std::string& variant : event.variants) entry.variants.push_back({variant, entry.ruling});
  return entry;
}

std::string fingerprint_of(const std::string& team, const Event& event, const Sources& sources,
                           const Contest& contest, const std::string& rules, const Toolchain& toolchain) {
  const Limits limits = team == reference_team ? reference_limits(contest.limits.confined) : contest.limits;
  const std::string bounds =
      fmt::format("{} {} {} {} {} {} {} {} {} {}", limits.call_time.count(), limits.variant_time.count(),
                  limits.compile_time.count(), count_of(limits.memory), count_of(limits.compile_memory),
                  count_of(limits.device_memory), count_of(limits.scratch), limits.threads, limits.confined,
                  count_of(limits.source_size));
  return sha256_of_parts({sources.digest(), lowercase(sources.path.extension().string()), rules, bounds,
                          join(contest.forbidden_to(team, event)), toolchain.identity, join(toolchain.flags)})
      .substr(0, 16);
}

std::string fresh_seed() {
  std::array<unsigned char, 16> bytes{};
  if (getrandom(bytes.data(), bytes.size(), 0) != static_cast<ssize_t>(bytes.size()))
    throw_errno("cannot draw a seed");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string parse_seed(std::string_view text) {
  std::string digits = lowercase(trim(text));
  if (digits.size() == 32 && digits.find_first_not_of("0123456789abcdef") == digits.npos) return digits;
  const bool hexadecimal = digits.starts_with("0x");
  const char* end = digits.data() + digits.size();
  std::uint64_t number = 0;
  const auto [rest, error] =
      std::from_chars(digits.data() + (hexadecimal ? 2 : 0), end, number, hexadecimal ? 16 : 10);
  if (error != std::errc{} || rest != end) {
    throw InputError(fmt::format("'{}' is neither a whole number nor the 32 hexadecimal digits of an entry's seed",
                                 shorten(text, 40)));
  }
  return fmt::format("{:032x}", number);
}

}  // namespace opjudge
