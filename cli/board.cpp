// opjudge board: rebuilds the leaderboards from the record, and merges folders.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/queue/close_entries.hpp"
#include "harness/results/mixed_speeds.hpp"
#include "harness/results/public_view.hpp"
#include "harness/sandbox/process/work_folder.hpp"
#include "scoring/reports/reports.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge::cli {
namespace {

class BoardCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operands("DIR", folders_);
    flags.text({"--out", "DIR", "The folder for the results"}, out_);
    flags.toggle("--public", public_, "Write only the leaderboards, with no seeds, hosts or compiler output");
    contest_.declare(flags);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    choose_rules();
    if (out_.empty() && folders_.size() > 1)
      throw InputError("board needs --out DIR to merge several folders into");
    const fs::path first = folders_.at(0);
    const fs::path out = !out_.empty() ? fs::path(out_) : public_ ? first / "public" : first;
    prepare_folder("--out", out);
    upgrade_results(out);
    const Leaderboard leaderboard = public_ ? write_public_copy(out) : publish(merge_into(out), console_);
    output_.print(to_text(leaderboard, Output::palette()), to_document(leaderboard));
    warn_of_close_entries(leaderboard);
    console_.note("results: " + (out / "leaderboard.html").string());
    return Exit::success;
  }

 private:
  // Today's rules of the first folder that names a contest, once it is clear that all are of one.
  void choose_rules() {
    std::optional<StoredRules> stored;
    fs::path owner = folders_.at(0);
    for (const fs::path folder : folders_) {
      require_results(folder);
      upgrade_results(folder);
      const std::optional<StoredRules> other = read_stored_rules(folder);
      if (stored && other) stored->require_same_contest(*other, owner);
      if (stored || !other) continue;
      stored = other;
      owner = folder;
    }
    loaded_ = todays_contest_if_readable(owner, contest_.rule_flags());
    has_contest_ = stored || loaded_;
    if (loaded_) {
      rules_ = loaded_->stored_rules();
      if (stored) stored->require_same_contest(rules_, owner);
    } else if (stored) {
      rules_ = *stored;
    } else {
      std::vector<Entry> entries;
      for (const std::string& folder : folders_)
        std::ranges::move(read_standing(RecordReader(folder), {}).entries, std::back_inserter(entries));
      rules_ = implied_rules(entries);
    }
  }

  // Shards cannot measure entries of different folders side by side, and this command uses no device.
  void warn_of_close_entries(const Leaderboard& leaderboard) {
    const auto is_unsettled = [now = system_time().timestamp()](const Board& board) {
      return has_new_close_entries(board, now);
    };
    if (has_contest_ && leaderboard.frozen_at.empty() && std::ranges::any_of(leaderboard.boards, is_unsettled))
      console_.warn(
          "close entries have yet to be measured again, so their ranks may be chance; run `opjudge rejudge DIR "
          "--due`");
  }

  Record merge_into(const fs::path& out) {
    Record record = open_record(RecordReader(out), rules_);
    // A folder that names no contest is left free for the one that it belongs to.
    if (loaded_) {
      ContestFolder(out, *loaded_).adopt();
    } else if (has_contest_) {
      adopt_rules(record);
    }
    for (const std::string& folder : folders_) {
      if (fs::equivalent(folder, out)) continue;
      for (const std::string& complaint : merge_results(record, folder))
        console_.warn(complaint + "; this file is damaged");
    }
    if (const std::size_t count = folders_.size() > 1 ? ask_to_rejudge_other_speeds(record) : 0)
      console_.warn(fmt::format(
          "the folders' machines differ in speed, so {} must be measured again; run `opjudge rejudge DIR --due`",
          counted(count, "submission")));
    return record;
  }

  Leaderboard write_public_copy(const fs::path& out) {
    if (fs::exists(out / "entries") || read_stored_rules(out))
      throw InputError("--out: " + out.string() +
                       " holds results, which are not fit to publish; choose another folder");
    if (rules_.board == BoardAccess::teams)
      throw InputError("--public: the contest has `board: teams`, so only the service shows its board");
    std::optional<WorkFolder> merged;
    const RecordReader record =
        folders_.size() == 1 ? RecordReader(folders_[0]) : merge_into(merged.emplace().path());
    const auto read = [&](const std::string& until) { return read_standing(record, rules_, until); };
    Leaderboard leaderboard = public_leaderboard(record.path(), rules_, system_time().timestamp(), read, console_);
    if (rules_.board == BoardAccess::anonymous) hide_names(leaderboard, "");
    if (!leaderboard.frozen_at.empty())
      console_.note("the board is frozen, and shows what had arrived by " + leaderboard.frozen_at);
    if (!has_opened(rules_.times, system_time().timestamp()))
      console_.note("the board is empty until the contest opens, at " + rules_.times.first_opening());
    write_reports(out, rules_.contest, leaderboard);
    write_atomically(out / "index.html", read_file(out / "leaderboard.html"));
    return leaderboard;
  }

  Strings folders_;
  std::string out_;
  bool public_ = false;
  ContestOptions contest_;
  Output output_;

  std::optional<LoadedContest> loaded_;
  StoredRules rules_;
  bool has_contest_ = false;
  Console console_;
};

}  // namespace

CommandEntry board_command() {
  return {"board", "Rebuild the leaderboards from the record, or merge several folders into --out",
          "opjudge board results --public --out site", std::make_shared<BoardCommand>()};
}

}  // namespace opjudge::cli
