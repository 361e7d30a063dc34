// What the commands that work on one file share.
#include "cli/single.hpp"

#include <fmt/format.h>

#include "harness/batch/reference_times.hpp"
#include "harness/confine/launcher.hpp"
#include "harness/confine/layers.hpp"
#include "harness/contest/tree.hpp"

namespace opjudge::cli {

fs::path checked_file(const fs::path& file) {
  std::error_code failure;
  const fs::path real = fs::canonical(file, failure);
  if (failure) throw InputError(file.string() + ": " + failure.message());
  if (fs::is_directory(real)) throw InputError(file.string() + " is a folder; `opjudge score` judges a tree");
  if (language_of(file) == nullptr)
    throw InputError(file.string() + ": a submission ends in .cpp, .cc, .cu, .hip or .maca");
  return language_of(real) == language_of(file) ? real : fs::absolute(file);
}

const Event* event_of(const fs::path& file, Arguments arguments, const Catalogue& catalogue,
                      const Contest& contest) {
  if (arguments.operators.empty()) {
    const Operator* op = operator_of(file, catalogue);
    if (op == nullptr) {
      throw InputError(fmt::format("{} is named for no operator; rename it to {}, or give --operator",
                                   file.string(), nearest_file_name(file, catalogue)));
    }
    arguments.operators = {op->name};
  }
  const std::vector<const Event*> events = chosen_events(arguments, catalogue, contest);
  if (events.size() != 1) throw InputError("--operator: run takes one operator");
  return events[0];
}

std::unique_ptr<Judge> judge_for(const fs::path& file, const Strings& allowed, int device) {
  const Strings& possible = language_of(file)->backends;
  std::string first_cause;
  for (const std::string& backend : possible) {
    try {
      if (contains(allowed, backend)) return std::make_unique<Judge>(backend, device);
    } catch (const Unavailable& cause) {
      if (first_cause.empty()) first_cause = cause.what();
    }
  }
  if (!first_cause.empty()) throw Unavailable(first_cause);
  throw InputError(
      fmt::format("{} is judged on {}, not on {}", file.string(), join(possible, " or "), join(allowed, " or ")));
}

Exit exit_for(Verdict verdict) {
  if (verdict == Verdict::accepted) return Exit::success;
  return verdict == Verdict::judge_error || verdict == Verdict::skipped ? Exit::judge_failed : Exit::rejected;
}

Entry judge_one(Judge& judge, const std::string& team, const Event& event, const Sources& sources,
                const Contest& contest, const JudgeSettings& settings, bool with_reference, Console& console) {
  if (settings.direct || !contest.limits.confined || !is_confined(available_layers()))
    console.warn("the submission runs unconfined, with all of your rights");
  console.progress(0, "compiling");
  judge.parts_of(*event.op);
  const Compiled compiled =
      compile_submission(sources, event, judge.toolchain(), contest.limits, contest.forbidden_to(team, event));
  console.quote(compiled.log);
  if (!settings.direct) judge.require_sharing();

  const auto showing = [&](const std::string& prefix) {
    return [&console, prefix](const Progress& progress) {
      console.progress(progress.fraction, prefix + progress.label);
    };
  };
  Judged judged = judge.judge(team, event, compiled, contest, settings, showing(""));
  Entry& entry = judged.entry;
  console.quote(judged.run_log);
  if (with_reference &&
      std::ranges::any_of(entry.variants, [](const VariantResult& variant) { return !variant.cases.empty(); })) {
    add_reference_times(entry, recent_reference(judge, event, contest, settings, showing("the default, ")));
  }
  console.clear();
  return entry;
}

}  // namespace opjudge::cli
