// opjudge run: judges one file.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "cli/gradescope.hpp"
#include "cli/one_file.hpp"
#include "harness/contest/case_filter.hpp"
#include "harness/inspect/sanitizers.hpp"
#include "harness/judge/reference_times.hpp"
#include "scoring/entry/speedup.hpp"
#include "scoring/record/grading.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge::cli {
namespace {

// Editors save in many ways, so this looks at the text itself, and waits until it holds still.
void wait_for_a_save(const OneFile& one, const std::string& judged) {
  for (std::string before = judged;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    const std::string now = one.submission().record.source.digest;
    if (now != judged && now == before) return;
    before = now;
  }
}

class RunCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.toggle("--watch", watch_, "Judge it again on every save, until Ctrl-C");
    flags.text({"--dump", "DIR", "Save the failing call's inputs, expected and actual outputs as .npy"}, dump_);
    flags.toggle("--sanitize", sanitize_, "Run the unranked cases under compute-sanitizer, or ASan and UBSan");
    flags.toggle("--compile-only", compile_only_, "Only compile it, which needs no device");
    flags.toggle("--interpret", options_.interpret,
                 "Check a Triton submission on small cases in Triton's interpreter, with no GPU");
    options_.declare_architecture(flags);
    flags.choice({"--mode", "NAME", "correctness, performance or all"}, mode_, enum_names<Mode>());
    declare_no_reference(flags, no_reference_);
    options_.output.offer_gradescope();
    options_.declare(flags);
  }

  Exit run(const Flags& flags) override {
    OneFile one(options_);
    JudgeOptions& judging = one.rules.options;
    judging.mode = enum_named<Mode>(mode_).value_or(options_.interpret ? Mode::correctness : Mode::all);
    if (options_.interpret && (judging.mode != Mode::correctness || extension_of(options_.file) != ".py"))
      throw InputError("--interpret checks a Python file and times nothing, so it goes with --mode correctness");
    if (!dump_.empty()) {
      prepare_folder("--dump", dump_);
      judging.dump = fs::absolute(dump_);
      judging.dump_first = !options_.cases.empty();
    }
    for (;;) {
      const Submission submission = one.submission();
      if (watch_) options_.output.begin_document();
      const Exit status = compile_only_ ? compile(one, submission) : judge_and_print(one, submission, flags);
      if (!watch_) return status;
      one.console.note("waiting for a save; Ctrl-C ends");
      wait_for_a_save(one, submission.record.source.digest);
    }
  }

 private:
  Exit compile(OneFile& one, const Submission& submission) const {
    const Target target = one.target_at_hand();
    const Status status = one.compile(submission, target).first;
    const std::string& backend = target.backend->name;
    options_.output.print(
        status.accepted()
            ? fmt::format("{} compiles for {}; it has not been run\n", submission.sources.name, backend)
            : fmt::format("{}: {}\n", name_of(status.verdict), printable(status.reason)),
        {{"format", 1}, {"backend", backend}, {"compiles", status.accepted()}, {"reason", status.reason}});
    return exit_for(status.verdict);
  }

  LocalDevice& device_for(OneFile& one, const Submission& submission) const {
    try {
      return one.device();
    } catch (const Unavailable& cause) {
      const bool is_triton = extension_of(options_.file) == ".py" && submission.sources.mentions("triton");
      if (!is_triton || options_.interpret) throw;
      throw Unavailable(std::string(cause.what()) + "; --interpret checks a Triton kernel with no GPU");
    }
  }

  Entry entry_of(OneFile& one, const Submission& submission) const {
    LocalDevice& device = device_for(one, submission);
    Rules rules = one.rules;
    warn_if_unconfined(rules, one.console);
    if (!sanitize_) {
      Entry entry = judge(submission, rules, device, one.console).entry;
      if (!no_reference_) add_recent_reference_times(entry, rules, device, one.console);
      return entry;
    }
    const OperatorRules cases = options_.cases.empty() ? only_unranked(one.of_operator) : one.of_operator;
    rules.of_operator = &cases;
    const SanitizedRun sanitized = judge_sanitized(submission, rules, device, one.console);
    one.console.quote(sanitized.report);
    return sanitized.entry;
  }

  Exit judge_and_print(OneFile& one, const Submission& submission, const Flags& flags) const {
    const Entry entry = entry_of(one, submission);
    one.console.clear();
    Document document = to_document(entry);
    const std::optional<double> speedup = speedup_of(entry);
    document["speedup"] = speedup ? Document(*speedup) : Document();
    if (options_.output.is_gradescope()) {
      // The judge's failure is no grade, and Gradescope shows a missing result as the autograder's.
      if (!is_result(entry.status.verdict)) throw Unavailable(entry.status.reason);
      const StoredRules rules = one.rules.contest->stored_rules();
      GradedOperator graded{entry.operator_name, entry.status.accepted(), grade_of(summarize(entry), rules),
                            to_text(entry, Palette{})};
      if (const GradeScale* scale = rules.grading.scale_of(entry.operator_name))
        graded.highest_grade = scale->highest();
      document = gradescope_results({graded});
    }
    options_.output.print(to_text(entry, Output::palette()), document);
    if (options_.cases.empty()) tell_how_to_repeat(entry, flags, one.console);
    if (!dump_.empty()) {
      const bool saved =
          one.rules.options.dump_first || std::ranges::any_of(entry.variants, [](const VariantResult& variant) {
            return !variant.failed_case.empty();
          });
      one.console.note(saved ? "the call is saved in " + dump_
                             : "no call failed, so none is saved; --case picks one to save");
    }
    return exit_for(entry.status.verdict);
  }

  void tell_how_to_repeat(const Entry& entry, const Flags& flags, Console& console) const {
    const auto failed =
        std::ranges::find_if(entry.variants, [](const VariantResult& variant) { return variant.status.failed(); });
    if (failed == entry.variants.end() || failed->failed_case.empty()) return;
    std::string command = fmt::format("opjudge run {} --case {} --seed {}", typed_form(options_.file),
                                      typed_form(failed->failed_case), entry.seed_of(*failed));
    if (entry.variants.size() > 1) command += " --variant " + failed->variant;
    command += typed_flags(flags, {"--contest", "--operator", "--operators", "--problem", "--rules", "--backend",
                                   "--device", "--time-limit", "--memory-limit", "--compile-limit", "--precision",
                                   "--forbid", "--readable", "--environment", "--python", "-D"});
    console.note("to repeat only that case: " + command + (options_.direct ? " --direct" : "") +
                 (sanitize_ ? " --sanitize" : "") + (options_.interpret ? " --interpret" : "") +
                 (options_.contest.unconfined ? " --unconfined" : ""));
  }

  OneFileOptions options_;
  std::string dump_, mode_;
  bool watch_ = false, sanitize_ = false, compile_only_ = false, no_reference_ = false;
};

}  // namespace

CommandEntry run_command() {
  return {"run", "Judge one file", "opjudge run submissions/house/topk_pair.cpp --suite smoke",
          std::make_shared<RunCommand>()};
}

}  // namespace opjudge::cli
