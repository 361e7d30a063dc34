// A contest on fake devices, which takes the steps of `score`, `rejudge` and `final` inside the test's process.
#pragma once

#include "harness/contest/contest_file.hpp"
#include "harness/intake/tree_intake.hpp"
#include "harness/queue/final.hpp"
#include "harness/queue/rejudge.hpp"
#include "harness/results/results.hpp"
#include "tests/support/fake_device.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {

class FakeContest : public InFolder {
 protected:
  struct Wishes {
    Strings teams;
    Strings variants;
    bool force = false;
    bool prune = false;
  };

  void SetUp() override { rules(); }

  void rules(const std::string& top = "", const std::string& keys = "cases: {n: 9}") {
    write("contest.yaml", "name: Cup\n" + top + "\noperators:\n  " + operator_ + ": {" + keys + "}\n");
    contest_ = load_contest(catalogue_, folder() / "contest.yaml", "");
  }
  void enter(const std::string& team, const std::string& text) const {
    write(place_ / "tree" / team / (operator_ + ".cpp"), text);
  }

  fs::path out() const { return folder() / place_ / "out"; }
  RuleFlags flags() const { return {.contest_file = folder() / "contest.yaml", .unconfined = true}; }
  FolderPointer open() { return std::make_shared<ContestFolder>(out(), named_contest(flags(), ""), machine_.time); }
  DriverSettings settings() { return {.backends = {"cpu"}, .devices = {.open = machine_.opener()}}; }

  // The teams that it judged, in order of name.
  Strings score(const Wishes& wishes) {
    heard_ = {};
    machine_.take_sweeps();
    const FolderPointer results = open();
    DriverSettings chosen = settings();
    chosen.options.only_variants = wishes.variants;
    const Tree tree = scan_tree(folder() / place_ / "tree", *results->loaded()->catalogue);
    const TreeIntake intake(*results);
    results->adopt();
    if (wishes.prune) intake.prune(tree);
    const std::vector<TeamFiles> entries =
        select_entries(tree, wishes.teams, {results->contest().find(operator_)}, {&backend_named("cpu")});
    chosen.histories.emplace();
    for (const TeamHistory& history : intake.submit(entries, chosen.backends, false))
      chosen.histories->insert({history.key()});
    result_ =
        judge_what_is_due(results, chosen, wishes.force ? std::optional(RejudgingRequest{}) : std::nullopt, heard_);
    leaderboard_ = publish(results->record(), heard_);
    std::ranges::sort(heard_.teams);
    return heard_.teams;
  }
  Strings score() { return score({}); }
  void send(const std::string& team, const Strings& texts) {
    for (const std::string& text : texts) enter(team, text), score();
  }

  // `differences` is the text of a final's contest file.
  FinalResult hold(int places, const std::string& differences = "name: Cup", const PeriodsOfMembers& periods = {}) {
    heard_ = {};
    machine_.take_sweeps();
    const FolderPointer results = open();
    const Contest of_final =
        load_contest(*results->loaded()->catalogue, write("final.yaml", differences), "", &results->contest());
    return hold_final(*results, {{{operator_}, {"cpu"}}, places, of_final, {}, settings().devices, true, periods},
                      heard_);
  }

  // As entries/ shows it.
  Entry entry(const std::string& team) const {
    return read_entry(entry_path(out(), {.team = team, .operator_name = operator_, .device = machine_.models[0]}));
  }
  // The text that stands, or its verdict if that is not `accepted`.
  std::string standing(const std::string& team) const {
    const Entry shown = entry(team);
    const fs::path copy = out() / "sources" / shown.source.digest.substr(0, 24) / shown.source.file;
    return shown.status.accepted() ? read_file(copy) : name_of(shown.status.verdict);
  }

  // Each row as its rank, its team and its marks.
  static Strings rows_of(const std::vector<Placing>& ranking) {
    Strings rows;
    for (const Placing& row : ranking) {
      if (row.rank)
        rows.push_back(std::to_string(*row.rank) + " " + row.team + (row.remarks().empty() ? "" : ": ") +
                       row.remarks());
    }
    return rows;
  }

  std::string operator_ = "reduce_sum";
  fs::path place_ = "here";  // holds tree/ and out/
  Catalogue catalogue_;
  Contest contest_;
  FakeMachine machine_;
  Listener heard_;
  RunSummary result_;
  Leaderboard leaderboard_;
};

}  // namespace opjudge::testing
