// The sanitizers of each back end, and what their reports say.
#include "harness/inspect/sanitizers.hpp"

#include "harness/inspect/tools.hpp"
#include "harness/sandbox/process/capture.hpp"

namespace opjudge {
namespace {

std::string what_happened(const std::string& line) {
  for (const std::string_view lead : {"ERROR: AddressSanitizer: ", ": runtime error: "}) {
    if (const std::size_t start = line.find(lead); start != line.npos) {
      const std::string rest = line.substr(start + lead.size());
      return rest.substr(0, lead.starts_with("ERROR") ? rest.find(" on ") : rest.npos);
    }
  }
  constexpr std::string_view lead = "========= ";
  if (!line.starts_with(lead)) return "";
  std::string rest = line.substr(lead.size());
  if (contains(rest, "Race reported")) return "a race on shared memory";
  for (const char* start : {"Invalid ", "Misaligned", "Illegal", "Out-of-range", "Stack overflow"}) {
    if (rest.starts_with(start)) return rest;
  }
  return "";
}

// The first place in a file of the team's, which the compiler knew by its staged name.
std::string own_place(std::string_view report, const Sources& sources) {
  std::map<std::string, std::string> names{{std::string(staged_name), sources.name}, {sources.name, sources.name}};
  for (const auto& [path, content] : sources.headers) names[fs::path(path).filename()] = path;
  std::pair<std::size_t, std::string> first{report.npos, sources.name};
  for (const auto& [staged, shown] : names) {
    const std::size_t start = report.find(staged + ":");
    if (start >= first.first) continue;
    const std::string_view line = report.substr(start + staged.size() + 1);
    first = {start, shown + ":" + std::string(line.substr(0, line.find_first_not_of("0123456789")))};
  }
  return first.second;
}

struct Sanitizer {
  std::string name;
  Strings tool;  // empty for one that is a library
  Strings variables;
};

Sanitizer address_sanitizer(const Toolchain& toolchain) {
  const fs::path library =
      trim(run_captured({{toolchain.compiler, "-print-file-name=libasan.so"}, toolchain.environment, {}, {}},
                        Seconds{60})
               .output);
  if (!library.is_absolute()) throw Unavailable("--sanitize: the compiler has no libasan.so");
  // Without the C++ library beside it, the sanitizer cannot throw an exception.
  return {.name = "ASan and UBSan",
          .variables = {"LD_PRELOAD=" + library.string() + " libstdc++.so.6", "ASAN_OPTIONS=detect_leaks=0"}};
}

std::vector<Sanitizer> sanitizers_for(const Toolchain& toolchain) {
  if (toolchain.backend->sanitizer == SanitizerKind::address) return {address_sanitizer(toolchain)};
  const fs::path tool = toolchain.backend->sanitizer == SanitizerKind::compute
                            ? find_tool("compute-sanitizer", toolchain)
                            : fs::path();
  if (tool.empty())
    throw Unavailable(
        "--sanitize needs compute-sanitizer, which comes with the CUDA toolkit, and the cuda back end");
  std::vector<Sanitizer> sanitizers;
  for (const std::string name : {"memcheck", "racecheck"}) {
    sanitizers.push_back({name,
                          {tool, "--tool=" + name, "--target-processes=all", "--kernel-name-exclude", "kns=opjudge",
                           "--report-api-errors=no", "--show-backtrace=device", "--print-limit=5"},
                          {"PYTORCH_NO_CUDA_MEMORY_CACHING=1"}});  // or its tensors would lie side by side
  }
  return sanitizers;
}

Program under(const Sanitizer& sanitizer, Program program, const Toolchain& toolchain, const Limits& limits) {
  for (auto& [name, variant] : program.variants) {
    Launch& launch = variant.launch;
    if (launch.traits.compiles && sanitizer.tool.empty())
      throw Unavailable("on the CPU only a C++ file can be sanitized");
    if (!sanitizer.tool.empty()) put_under_tool(launch, sanitizer.tool, toolchain, limits);
    std::ranges::copy(sanitizer.variables, std::back_inserter(launch.environment));
    launch.traits.traces_itself = false;
  }
  return program;
}

}  // namespace

std::string first_fault(const std::string& report, const Sources& sources) {
  std::size_t offset = 0;
  for (const std::string& line : split(report, '\n')) {
    if (const std::string what = what_happened(line); !what.empty())
      return printable(shorten(own_place(std::string_view(report).substr(offset), sources) + ": " + what, 400));
    offset += line.size() + 1;
  }
  return "";
}

SanitizedRun judge_sanitized(Submission submission, Rules rules, LocalDevice& device, Observer& observer) {
  Contest patient = *rules.contest;
  patient.limits.call_time *= 30;
  patient.limits.variant_time *= 30;
  rules.contest = &patient;
  rules.options.mode = Mode::correctness;
  rules.options.direct = false;
  submission.build_options.sanitized = true;
  submission.program = nullptr;
  const std::shared_ptr<const Program> program = build_and_report(submission, rules, device, observer);
  SanitizedRun run;
  for (const Sanitizer& sanitizer : sanitizers_for(device.toolchain())) {
    submission.program =
        std::make_shared<const Program>(under(sanitizer, *program, device.toolchain(), patient.limits));
    Observer silent;
    const JudgeResult judged = judge(submission, rules, device, silent);
    Entry& entry = run.entry = judged.entry;
    entry.warnings.clear();
    const std::string fault = first_fault(judged.run_log, submission.sources);
    if (fault.empty() && entry.status.accepted()) {
      observer.note(sanitizer.name + " found nothing");
      continue;
    }
    run.report = replace_all(judged.run_log, staged_name, submission.sources.name);
    if (fault.empty()) break;
    run.fault = fault + " (" + sanitizer.name + ")";
    entry.status = {Verdict::runtime_error, run.fault + "."};
    for (VariantResult& variant : entry.variants) {
      if (variant.status.failed()) variant.status = entry.status;
    }
    break;
  }
  return run;
}

}  // namespace opjudge
