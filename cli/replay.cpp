// opjudge replay: judges a stored entry again, on the same inputs.
#include "harness/inspect/replay.hpp"

#include <nlohmann/json.hpp>

#include "cli/one_file.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/judge/reference_times.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge::cli {
namespace {

class ReplayCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("ENTRY", entry_file_);
    flags.operand("SOURCE", source_, false);
    contest_.declare(flags);
    contest_.declare_suite(flags);
    device_.declare_number(flags);
    selection_.declare_variant(flags);
    contest_.declare_limits(flags);
    contest_.declare_unconfined(flags);
    declare_no_reference(flags, no_reference_);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    const StoredEntry stored = StoredEntry::read(entry_file_);
    contest_.require_confinement();
    LoadedContest loaded = contest_of(stored);
    Contest& contest = loaded.contest;
    Strings judged;
    for (const VariantResult& variant : stored.entry.variants) judged.push_back(variant.variant);
    for (OperatorRules& rules : contest.operators) take_in_variants(rules, judged);
    selection_.operators = {stored.entry.operator_name};
    const OperatorRules* of_operator = selection_.chosen(*loaded.catalogue, contest).at(0);
    const Rules rules{&contest, of_operator, selection_.judge_options({of_operator})};
    const Submission submission = stored.submission(source_.empty() ? fs::path() : checked_file(source_), contest);

    Console console(Console::Detail::logs);
    LocalDevice device(backend_named(stored.entry.backend), device_.number.value_or(0));
    warn_if_unconfined(rules, console);
    Entry entry = replay(stored.entry, submission, rules, device, console);
    if (!no_reference_ && entry.team != reference_team) add_recent_reference_times(entry, rules, device, console);
    console.clear();
    output_.print(to_text(entry, Output::palette()), to_document(entry));
    console.note(compare_with_stored(stored.entry, entry));
    return exit_for(entry.status.verdict);
  }

 private:
  LoadedContest contest_of(const StoredEntry& stored) const {
    if (!contest_.file.empty() || !contest_.suite.empty() || stored.entry.provenance.contest.empty())
      return named_contest(contest_.rule_flags_with_usual_file(), "contest");
    return stored.contest(contest_.rule_flags());
  }

  std::string entry_file_, source_;
  ContestOptions contest_;
  DeviceOptions device_;
  SelectionOptions selection_;
  bool no_reference_ = false;
  Output output_;
};

}  // namespace

CommandEntry replay_command() {
  return {"replay", "Judge a stored entry again, with the same source, rules and inputs",
          "opjudge replay results/entries/*/house/topk_pair.yaml", std::make_shared<ReplayCommand>()};
}

}  // namespace opjudge::cli
