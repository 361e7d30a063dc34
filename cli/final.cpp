// opjudge final: measures each board's leaders again, from the record alone.
#include "harness/queue/final.hpp"
#include "harness/results/private_files.hpp"

#include <nlohmann/json.hpp>

#include "cli/from_record.hpp"
#include "harness/contest/contest_file.hpp"
#include "scoring/reports/reports.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge::cli {
namespace {

// The file has what is different in the final, and may be empty.
Contest contest_of_final(const std::string& file, const LoadedContest& loaded) {
  if (file.empty()) return loaded.contest;
  Contest contest = load_contest(*loaded.catalogue, file, "", &loaded.contest);
  apply_flags(loaded.flags, !loaded.contest.limits.confined, contest);
  return contest;
}

bool names_operators(const std::string& file) {
  if (file.empty()) return false;
  const YamlNode root = load_yaml(file);
  return root.kind == YamlNode::Kind::map && root.find("operators") != nullptr;
}

class FinalCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.value({"--top", "N", "The finalists are each board's first N"}, places_, parse_positive);
    flags.toggle("--all", all_, "Judge every team, as a course does");
    flags.text({"--final-contest", "FILE", "A contest file with what is different in the final"}, final_contest_);
    options_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    if (all_ == (places_ > 0)) throw InputError("final needs either --top N or --all");
    FromRecord from(options_);
    options_.contest.require_confinement();
    const FinalRequest request{{from.operators, from.settings.backends},
                               places_,
                               contest_of_final(final_contest_, *from.folder->loaded()),
                               from.settings.options,
                               from.settings.devices,
                               names_operators(final_contest_) || !options_.selection.operators.empty(),
                               periods_of_members(options_.folder)};
    require_private(request.contest, {options_.folder});
    const FinalResult held = hold_final(*from.folder, request, from.console);
    options_.output.print(to_text(held.leaderboard, Output::palette()), to_document(held.leaderboard));
    return held.judge_failed ? Exit::judge_failed : Exit::success;
  }

 private:
  RecordOptions options_;
  int places_ = 0;
  bool all_ = false;
  std::string final_contest_;
};

}  // namespace

CommandEntry final_command() {
  return {"final", "Measure each board's leaders again, in alternation on one card, from a results folder alone",
          "opjudge final results --top 3 --final-contest secret.yaml", std::make_shared<FinalCommand>()};
}

}  // namespace opjudge::cli
