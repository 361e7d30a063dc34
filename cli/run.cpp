// opjudge run: judges one file.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "cli/single.hpp"
#include "harness/bench/case_filter.hpp"
#include "harness/bench/sanitizers.hpp"
#include "harness/process/work_folder.hpp"
#include "scoring/text_report.hpp"

namespace opjudge::cli {
namespace {

void tell_how_to_repeat(const Arguments& arguments, const Entry& entry, Console& console) {
  const auto failed =
      std::ranges::find_if(entry.variants, [](const VariantResult& variant) { return variant.ruling.failed(); });
  if (failed == entry.variants.end() || failed->failed_case.empty()) return;
  std::string command = "opjudge run " + typed_form(arguments.operand);
  const FlagValues kept{{"--case", {failed->failed_case}},
                        {"--seed", {entry.seed}},
                        {"--variant", {entry.variants.size() > 1 ? failed->variant : ""}},
                        {"--contest", {arguments.contest}},
                        {"--operator", arguments.operators},
                        {"--operators", arguments.operator_dirs},
                        {"--backend", arguments.backends},
                        {"--device", {arguments.device}},
                        {"--time-limit", {arguments.time_limit}},
                        {"--memory-limit", {arguments.memory_limit}},
                        {"-D", arguments.macros}};
  for (const auto& [flag, value] : given(kept)) command += " " + flag + " " + typed_form(value);
  console.note("to repeat only that case: " + command + (arguments.direct ? " --direct" : ""));
}

Exit compile_only(OneFile& one, const Output& output) {
  const Toolchain& toolchain = one.toolchain_at_hand();
  const Compiled compiled = compile_aloud(one.contender(), one.event, toolchain, one.contest, one.console);
  const Ruling ruling = overall_ruling(results_of(compiled, one.event));
  one.console.clear();
  output.print(
      ruling.accepted()
          ? fmt::format("{} compiles for {}; it has not been run\n", compiled.sources.name, toolchain.backend)
          : fmt::format("{}: {}\n", name_of(ruling.verdict), printable(ruling.reason)),
      {{"format", 1}, {"backend", toolchain.backend}, {"compiles", ruling.accepted()}, {"reason", ruling.reason}});
  return exit_for(ruling.verdict);
}

// A sanitizer's finding explains whatever else went wrong, and is a fault even where the answer was right.
Entry sanitize(const Arguments& arguments, OneFile& one) {
  const Judge& plain = one.judge();
  const Event event = arguments.cases.empty() ? only_unranked(one.event) : one.event;
  Contender contender = one.contender();
  contender.extras.sanitized = true;
  JudgeSettings settings = one.settings;
  settings.mode = Mode::correctness;
  settings.direct = settings.sanitized = true;
  Contest patient = one.contest;
  patient.limits.call_time *= 30;
  patient.limits.variant_time *= 30;
  Entry entry;
  for (Sanitizer& sanitizer : sanitizers_for(plain.toolchain())) {
    const WorkFolder folder;
    sanitizer.wrapping.log = folder.path() / "log";
    Judge judge(plain.backend(), chosen_device(arguments), sanitizer.wrapping);
    entry = judge_one(judge, contender, event, patient, settings, false, one.console);
    judge.referee().close();
    const std::string report = read_if_present(sanitizer.wrapping.log);
    const std::string fault = first_fault(report, contender.sources);
    entry.warnings.clear();
    if (fault.empty() && entry.ruling.accepted()) {
      one.console.note(sanitizer.name + " found nothing");
      continue;
    }
    one.console.quote(replace_all(report, staged_name, contender.sources.name));
    if (!fault.empty()) entry.ruling = {Verdict::runtime_error, fmt::format("{} ({}).", fault, sanitizer.name)};
    for (VariantResult& variant : entry.variants) {
      if (variant.ruling.failed()) variant.ruling = entry.ruling;
    }
    break;
  }
  return entry;
}

Exit run_once(const Arguments& arguments, OneFile& one, const Output& output) {
  if (arguments.compile_only) return compile_only(one, output);
  Judge& judge = one.judge();
  const Entry entry = arguments.sanitize ? sanitize(arguments, one)
                                         : judge_one(judge, one.contender(), one.event, one.contest, one.settings,
                                                     !arguments.no_reference, one.console);
  output.print(to_text(entry, palette_for(STDOUT_FILENO)), to_document(entry));
  if (arguments.cases.empty()) tell_how_to_repeat(arguments, entry, one.console);
  if (!arguments.dump.empty()) {
    const bool saved =
        one.settings.dump_first || std::ranges::any_of(entry.variants, [](const VariantResult& variant) {
          return !variant.failed_case.empty();
        });
    one.console.note(saved ? "the call is saved in " + arguments.dump
                           : "no call failed, so none is saved; --case picks one to save");
  }
  return exit_for(entry.ruling.verdict);
}

// Editors save in many ways, so this looks at the text itself, and waits until it holds still.
void wait_for_a_save(const OneFile& one, const std::string& judged) {
  for (std::string before = judged;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    const std::string now = one.contender().sources.digest();
    if (now != judged && now == before) return;
    before = now;
  }
}

Exit run(const Arguments& arguments) {
  const Output output(arguments);
  OneFile one(arguments);
  if (!arguments.dump.empty()) {
    prepare_folder("--dump", arguments.dump);
    one.settings.dump = fs::absolute(arguments.dump);
    one.settings.dump_first = !arguments.cases.empty();
  }
  if (!arguments.watch) return run_once(arguments, one, output);
  for (;;) {
    const std::string judged = one.contender().sources.digest();
    output.begin_document();
    run_once(arguments, one, output);
    one.console.note("waiting for a save; Ctrl-C ends");
    wait_for_a_save(one, judged);
  }
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Judge one file",
          .example = "opjudge run submissions/house/topk_pair.cpp --suite smoke",
          .operand = "FILE",
          .flags = one_file_flags(
              {"--watch", "--dump", "--sanitize", "--compile-only", "--arch", "--mode", "--no-reference"}),
          .run = run};
}

}  // namespace opjudge::cli
