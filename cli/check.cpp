// opjudge check: the gate for a pull request.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/single.hpp"
#include "harness/batch/gate.hpp"
#include "harness/batch/git.hpp"
#include "harness/contest/tree.hpp"
#include "harness/process/work_folder.hpp"
#include "scoring/reports.hpp"

namespace opjudge::cli {
namespace {

struct Review {
  Strings refusals;
  Strings notes;
  std::vector<Entry> entries;

  Exit status() const {
    const auto any = [&](auto test) {
      return std::ranges::any_of(entries, test, [](const Entry& entry) { return entry.ruling.verdict; });
    };
    if (!refusals.empty() || any([](Verdict verdict) { return exit_for(verdict) == Exit::rejected; }))
      return Exit::rejected;
    const bool all_skipped = !entries.empty() && !any([](Verdict verdict) { return verdict != Verdict::skipped; });
    return all_skipped || any([](Verdict verdict) { return verdict == Verdict::judge_error; }) ? Exit::judge_failed
                                                                                               : Exit::success;
  }
  std::string outcome() const {
    return status() == Exit::success ? "accepted" : status() == Exit::rejected ? "rejected" : "not judged";
  }

  // A forge takes about 64 KiB in one comment.
  std::string markdown() const {
    std::string text = "## opjudge: " + outcome() + "\n";
    for (const Strings* lines : {&refusals, &notes}) {
      for (std::size_t i = 0; i < std::min<std::size_t>(lines->size(), 20); ++i)
        text += (i == 0 ? "\n- " : "- ") + markdown_text(shorten((*lines)[i], 500)) + "\n";
    }
    for (const Entry& entry : entries) text += "\n" + to_markdown(entry);
    return text;
  }

  Document document() const {
    Document document{{"format", 1},
                      {"outcome", outcome()},
                      {"refusals", refusals},
                      {"notes", notes},
                      {"entries", Document::array()}};
    for (const Entry& entry : entries) document["entries"].push_back(to_document(entry));
    return document;
  }
};

// Where a path of the repository is in the base; a path outside the repository stays as it is.
fs::path in_base(const fs::path& path, const fs::path& root, const fs::path& base) {
  const fs::path inside = fs::absolute(path).lexically_normal().lexically_relative(root);
  return *inside.begin() == ".." ? path : base / inside;
}

// A change must not be able to touch the rules that it is judged by.
Contest rules_of(Arguments arguments, const fs::path& root, const fs::path& base, Catalogue& catalogue) {
  for (std::string& folder : arguments.operator_dirs) folder = in_base(folder, root, base);
  const fs::path file = in_base(arguments.contest.empty() ? "contest.yaml" : arguments.contest, root, base);
  if (fs::exists(file)) {
    arguments.contest = file;
    return chosen_contest(arguments, catalogue, "");
  }
  if (!arguments.contest.empty())
    throw InputError(fmt::format("--contest: {} is not in {}", arguments.contest, arguments.base));
  for (const std::string& folder : arguments.operator_dirs) catalogue.add(folder);
  Contest contest = suite_contest(catalogue, choice("--suite", arguments.suite, suite_names, "quick"));
  apply_limits(arguments, contest);
  return contest;
}

class Reviewer {
 public:
  Reviewer(const Arguments& arguments, const Contest& contest, const Tree& before, Review& review)
      : arguments_(arguments), contest_(contest), before_(before), review_(review) {}

  void review(const Submission& submission) {
    const Event* event = contest_.find(submission.op->name);
    if (event == nullptr) return review_.notes.push_back(submission.op->name + " is not part of this contest.");
    std::vector<fs::path> judged;
    std::map<fs::path, Entry> skipped;
    for (const std::string& backend : chosen_backends(arguments_, contest_)) {
      const std::vector<fs::path> files = submission.candidates(backend);
      if (files.empty()) continue;
      const Sources sources = gather_sources(files, contest_.limits.source_size);
      if (is_unchanged(submission, backend, sources)) continue;
      try {
        Judge judge(backend, chosen_device(arguments_));
        review_.entries.push_back(
            judge_one(judge, {submission.team, sources}, *event, contest_, {}, !arguments_.no_reference, console_));
        judged.push_back(files[0]);
      } catch (const Unavailable& cause) {
        skipped.try_emplace(files[0], skipped_entry(submission.team, *event, files[0], backend, cause.what()));
      }
    }
    for (const auto& [file, entry] : skipped) {
      if (std::ranges::count(judged, file) == 0) review_.entries.push_back(entry);
    }
  }

 private:
  bool is_unchanged(const Submission& now, const std::string& backend, const Sources& sources) const {
    return std::ranges::any_of(before_.submissions, [&](const Submission& old) {
      if (old.team != now.team || old.op != now.op || old.candidates(backend).empty()) return false;
      const Sources earlier = gather_sources(old.candidates(backend), contest_.limits.source_size);
      return earlier.name == sources.name && earlier.digest() == sources.digest();
    });
  }

  const Arguments& arguments_;
  const Contest& contest_;
  const Tree& before_;
  Review& review_;
  Console console_;
};

Exit check(const Arguments& arguments) {
  const Output output(arguments);
  if (arguments.base.empty()) throw InputError("check needs --base REF, the commit that the change is against");
  const GitBase repository(arguments.base);
  const fs::path& root = repository.root();
  const fs::path tree = (fs::absolute(arguments.tree.empty() ? "submissions" : arguments.tree) / "")
                            .lexically_normal()
                            .parent_path()
                            .lexically_relative(root);
  if (*tree.begin() == "..") throw InputError("--tree: it must be inside the repository");
  const WorkFolder scratch;
  const fs::path base = repository.extract(scratch.path());
  Catalogue catalogue;
  const Contest contest = rules_of(arguments, root, base, catalogue);
  require_confinement(arguments);

  const Admission admission = admit_changes(repository.changes(tree), tree, contest, arguments.author);
  Review review{admission.refusals};
  if (review.refusals.empty() && fs::is_directory(root / tree)) {
    const Tree before = fs::is_directory(base / tree) ? scan_tree(base / tree, catalogue, admission.teams) : Tree{};
    const Tree after = scan_tree(root / tree, catalogue, admission.teams);
    for (const std::string& warning : after.warnings)
      review.notes.push_back(printable(replace_all(warning, (root / "").string(), "")));
    Reviewer reviewer(arguments, contest, before, review);
    for (const Submission& submission : after.submissions) reviewer.review(submission);
    if (review.entries.empty()) review.notes.emplace_back("No entry has changed.");
  }
  if (!arguments.comment.empty()) write_atomically(arguments.comment, review.markdown());
  output.print(review.markdown(), review.document());
  return review.status();
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Gate a pull request: judge what it changed by the base's rules, and write a Markdown comment",
          .example = "opjudge check --base origin/main --author alice --comment comment.md",
          .flags = {"--base", "--author", "--tree", "--comment", "--contest", "--suite", "--backend", "--device",
                    "--time-limit", "--memory-limit", "--no-reference", "--operators", "--format"},
          .run = check};
}

}  // namespace opjudge::cli
