// opjudge board: rebuilds the leaderboards from stored entries, and merges folders.
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "harness/compat/performance_file.hpp"
#include "harness/process/work_folder.hpp"
#include "scoring/reports.hpp"
#include "scoring/text_report.hpp"

namespace opjudge::cli {
namespace {

// The first folder's, once it is clear that all are of one contest; with --contest, that file's way of ranking.
Charter charter_for(const Arguments& arguments) {
  std::optional<Charter> charter;
  fs::path owner;
  for (const fs::path folder : arguments.operands) {
    if (!fs::is_directory(folder / "entries") && !read_charter(folder))
      throw InputError(folder.string() + " is no folder of results; `opjudge score --out` makes one");
    const std::optional<Charter> other = read_charter(folder);
    if (charter && other) charter->require_same(*other, owner);
    if (!charter) charter = other, owner = folder;
  }
  if (!arguments.contest.empty()) {
    Catalogue catalogue;
    Charter given = chosen_contest(arguments, catalogue, "").charter();
    if (charter) given.suite = charter->suite, charter->require_same(given, owner);
    return given;
  }
  if (charter) return *charter;
  std::vector<Entry> entries;
  for (const std::string& folder : arguments.operands)
    std::ranges::move(read_entries(folder).entries, std::back_inserter(entries));
  return implied_charter(entries);
}

Leaderboard rank_into(const fs::path& out, const Arguments& arguments, const Charter& charter, Console& console) {
  const ResultsFolder results(out, charter, write_performance_file);
  // A folder of an older release is left free for the contest that it belongs to.
  if (!arguments.contest.empty() || std::ranges::any_of(arguments.operands, [](const std::string& folder) {
        return read_charter(folder).has_value();
      }))
    results.open_for_writing();
  Strings complaints;
  for (const std::string& folder : arguments.operands) {
    if (fs::equivalent(folder, out)) continue;
    const StoredEntries stored = read_entries(folder);
    results.absorb(folder, stored.entries);
    complaints.insert(complaints.end(), stored.complaints.begin(), stored.complaints.end());
  }
  Leaderboard leaderboard = results.publish(complaints);
  for (const std::string& complaint : complaints) console.warn(complaint + "; this entry is left off the board");
  return leaderboard;
}

Leaderboard publish_into(const fs::path& out, const Arguments& arguments, const Charter& charter,
                         Console& console) {
  if (fs::exists(out / "entries") || read_charter(out))
    throw InputError("--out: " + out.string() +
                     " holds results, which are not fit to publish; choose another folder");
  Leaderboard leaderboard;
  if (arguments.operands.size() == 1) {
    const StoredEntries stored = read_entries(arguments.operands[0]);
    for (const std::string& complaint : stored.complaints)
      console.warn(complaint + "; this entry is left off the board");
    leaderboard = rank_entries(stored.entries, charter.ranking);
  } else {
    leaderboard = rank_into(WorkFolder().path(), arguments, charter, console);
  }
  leaderboard = fit_to_publish(std::move(leaderboard));
  write_reports(out, charter.contest, leaderboard);
  return leaderboard;
}

Exit board(const Arguments& arguments) {
  const Output output(arguments);
  const Charter charter = charter_for(arguments);
  if (arguments.out.empty() && arguments.operands.size() > 1)
    throw InputError("board needs --out DIR to merge several folders into");
  const fs::path first = arguments.operands.at(0);
  const fs::path out = !arguments.out.empty() ? fs::path(arguments.out)
                       : arguments.publish    ? first / "public"
                                              : first;
  prepare_folder("--out", out);
  Console console;
  const Leaderboard leaderboard = arguments.publish ? publish_into(out, arguments, charter, console)
                                                    : rank_into(out, arguments, charter, console);
  output.print(to_text(leaderboard, palette_for(STDOUT_FILENO)), to_document(leaderboard));
  console.note("results: " + (out / "leaderboard.html").string());
  return Exit::success;
}

}  // namespace

Command board_command() {
  return {.name = "board",
          .summary = "Rebuild the leaderboards from stored entries, or merge several folders into --out",
          .example = "opjudge board results --public --out site",
          .operand = "DIR...",
          .flags = {"--out", "--public", "--contest", "--operators", "--format"},
          .run = board};
}

}  // namespace opjudge::cli
