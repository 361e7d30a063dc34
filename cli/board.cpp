// opjudge board: rebuilds the leaderboards from the record, and merges folders.
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/organize/results.hpp"
#include "harness/process/work_folder.hpp"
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
    const Leaderboard leaderboard = public_ ? write_public_copy(out) : merge_into(out);
    output_.print(to_text(leaderboard, Output::palette()), to_document(leaderboard));
    console_.note("results: " + (out / "leaderboard.html").string());
    return Exit::success;
  }

 private:
  // The first folder's, once it is clear that all are of one contest; with --contest, that file's.
  void choose_rules() {
    std::optional<StoredRules> stored;
    fs::path owner;
    for (const fs::path folder : folders_) {
      require_results(folder);
      const std::optional<StoredRules> other = read_stored_rules(folder);
      if (stored && other) stored->require_same_contest(*other, owner);
      if (!stored) stored = other, owner = folder;
    }
    has_contest_ = stored || !contest_.file.empty();
    if (!contest_.file.empty()) {
      if (stored) contest_.suite = stored->suite;
      given_ = contest_.load(catalogue_.emplace(), "");
      rules_ = contest_.stored_rules(*given_, stored ? stored->origin : RulesOrigin{});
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

  Leaderboard merge_into(const fs::path& out) {
    const std::unique_ptr<Record> record = open_record(out, rules_);
    // A folder that names no contest is left free for the one that it belongs to.
    if (has_contest_) adopt_rules(*record, given_ ? &*given_ : nullptr);
    for (const std::string& folder : folders_) {
      if (fs::equivalent(folder, out)) continue;
      for (const std::string& complaint : record->merge(folder))
        console_.warn(complaint + "; this file is damaged");
    }
    return publish(*record, console_);
  }

  Leaderboard write_public_copy(const fs::path& out) {
    if (fs::exists(out / "entries") || read_stored_rules(out))
      throw InputError("--out: " + out.string() +
                       " holds results, which are not fit to publish; choose another folder");
    const Leaderboard leaderboard =
        fit_to_publish(folders_.size() == 1 ? read_leaderboard(RecordReader(folders_[0]), rules_, console_)
                                            : merge_into(WorkFolder().path()));
    write_reports(out, rules_.contest, leaderboard);
    write_atomically(out / "index.html", read_file(out / "leaderboard.html"));
    return leaderboard;
  }

  Strings folders_;
  std::string out_;
  bool public_ = false;
  ContestOptions contest_;
  Output output_;

  std::optional<Catalogue> catalogue_;  // read only for --contest
  std::optional<Contest> given_;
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
