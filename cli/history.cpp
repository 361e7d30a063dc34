// opjudge history: every submission in a results folder, with its judgings.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/queue/rejudge.hpp"
#include "harness/results/results.hpp"
#include "scoring/record/standing.hpp"

namespace opjudge::cli {
namespace {

Document judging_document(const JudgingSummary& judging, bool stands, const fs::path& results) {
  const double time = judging.mean_time_us();
  return {{"judged_at", judging.judged_at},
          {"backend", judging.backend()},
          {"device", judging.device},
          {"rules", judging.rules},
          {"verdict", name_of(judging.status.verdict)},
          {"reason", judging.status.reason},
          {"time_us", time > 0 ? Document(rounded(time)) : Document()},
          {"stands", stands},
          {"file", printable((results / judging.file).string())}};
}

void list_submissions(const TeamHistory& history, const StoredRules& rules, const fs::path& results, Table& table,
                      Document& list) {
  std::vector<const JudgingSummary*> standing;
  for (const std::string& device : history.devices()) standing.push_back(standing_judging(history, device, rules));
  const std::set<const SubmissionRecord*> not_counting = history.uploads_not_counting(rules.times);
  for (const SubmissionRecord& submission : history.submissions) {
    if (submission.withdrawal) continue;
    Document item{{"id", submission.id()},
                  {"team", submission.team},
                  {"operator", submission.operator_name},
                  {"submitted_at", submission.submitted_at},
                  {"file", submission.source.file},
                  {"digest", submission.source.digest},
                  {"stands", false},
                  {"judgings", Document::array()}};
    std::string remark = not_counting.contains(&submission) ? "outside the contest's times" : "";
    if (!submission.deleted_at.empty()) {
      item["deleted_at"] = submission.deleted_at;
      remark = "deleted by its team";
    }
    Strings start{submission.id(), submission.team, submission.source.file, submission.submitted_at};
    for (const JudgingSummary* one : history.judgings_of(submission)) {
      const JudgingSummary& judging = *one;
      const bool stands = std::ranges::count(standing, one) > 0;
      if (stands) item["stands"] = true;
      item["judgings"].push_back(judging_document(judging, stands, results));
      Strings cells = std::exchange(start, Strings(start.size()));
      const double time = judging.mean_time_us();
      cells.insert(cells.end(), {judging.device, name_of(judging.status.verdict), time > 0 ? figure(time) : "",
                                 stands ? "stands" : remark});
      table.add(cells, stands ? Ink::green : Ink::plain);
    }
    if (item["judgings"].empty()) {
      start.insert(start.end(), {"", "not judged yet", "", remark});
      table.add(start, Ink::dim);
    }
    list.push_back(std::move(item));
  }
}

class HistoryCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("DIR", folder_);
    declare_teams(flags, teams_);
    flags.texts({"--operator", "NAME", "Only this operator"}, operators_);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    require_results(folder_);
    upgrade_results(folder_);
    Console console;
    const StoredRules rules = todays_rules(console);
    const std::vector<StoredHistory> histories = RecordReader(folder_).histories();
    const Strings teams = spelled_as_known(teams_, names_in(histories, &TeamHistory::team));
    const Strings operators =
        spelled_choices("--operator", operators_, names_in(histories, &TeamHistory::operator_name));
    Table table({"id", "team", "file", "submitted", "device", "verdict", ">time us", ""});
    Document list = Document::array();
    for (const StoredHistory& history : histories) {
      for (const std::string& complaint : history.complaints) console.warn(complaint + "; this file is damaged");
      if ((teams.empty() ? history.team != reference_team : contains(teams, history.team)) &&
          (operators.empty() || contains(operators, history.operator_name)))
        list_submissions(history, rules, folder_, table, list);
    }
    output_.print(table.render(Output::palette()), list);
    return Exit::success;
  }

 private:
  StoredRules todays_rules(Console& console) const {
    try {
      if (const std::optional<LoadedContest> loaded = todays_contest_if_readable(folder_, {}))
        return loaded->stored_rules();
    } catch (const InputError& mistake) {
      console.warn(std::string(mistake.what()) + "; the rules that the folder last took up say what stands");
    }
    return read_stored_rules(folder_).value_or(StoredRules{});
  }

  static Strings names_in(const std::vector<StoredHistory>& histories, std::string TeamHistory::* name) {
    std::set<std::string> names;
    for (const StoredHistory& history : histories) names.insert(history.*name);
    names.erase("");
    return {names.begin(), names.end()};
  }

  std::string folder_;
  Strings teams_, operators_;
  Output output_;
};

}  // namespace

CommandEntry history_command() {
  return {"history", "List every submission in a results folder, with its judgings and whether it stands",
          "opjudge history results --team alpha", std::make_shared<HistoryCommand>()};
}

}  // namespace opjudge::cli
