// opjudge check: the gate for a pull request.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/intake/pull_request.hpp"
#include "harness/sandbox/process/work_folder.hpp"
#include "scoring/reports/reports.hpp"

namespace opjudge::cli {
namespace {

// A forge takes about 64 KiB in one comment.
std::string review_markdown(const Review& review) {
  std::string text = "## opjudge: " + name_of(review.outcome()) + "\n";
  for (const Strings* lines : {&review.refusals, &review.notes}) {
    for (std::size_t i = 0; i < std::min<std::size_t>(lines->size(), 20); ++i)
      text += (i == 0 ? "\n- " : "- ") + markdown_text(shorten((*lines)[i], 500)) + "\n";
  }
  for (const Entry& entry : review.entries) text += "\n" + to_markdown(entry);
  return text;
}

Document review_document(const Review& review) {
  Document document{{"format", 1},
                    {"outcome", name_of(review.outcome())},
                    {"refusals", review.refusals},
                    {"notes", review.notes},
                    {"entries", Document::array()}};
  for (const Entry& entry : review.entries) document["entries"].push_back(to_document(entry));
  return document;
}

// Where a path of the repository is in the base; a path outside the repository stays as it is.
fs::path in_base(const fs::path& path, const fs::path& root, const fs::path& base) {
  const fs::path inside = fs::absolute(path).lexically_normal().lexically_relative(root);
  return *inside.begin() == ".." ? path : base / inside;
}

class CheckCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.text({"--base", "REF", "The commit that has the rules, and that the change is against"}, base_);
    flags.text({"--author", "NAME", "Who made the change, as the contest's `teams` name them"}, author_);
    flags.text({"--tree", "DIR", "The submissions tree; by default submissions"}, tree_);
    flags.text({"--comment", "FILE", "Also write the Markdown there"}, comment_);
    contest_.declare(flags);
    contest_.declare_suite(flags);
    device_.declare(flags);
    contest_.declare_limits(flags);
    declare_no_reference(flags, no_reference_);
    output_.declare(flags);
    flags.require("--base");
  }

  Exit run(const Flags& /*flags*/) override {
    const GitBase repository(base_);
    const fs::path tree =
        (fs::absolute(tree_) / "").lexically_normal().parent_path().lexically_relative(repository.root());
    if (*tree.begin() == "..") throw InputError("--tree: it must be inside the repository");
    const WorkFolder scratch;
    const fs::path base = repository.extract(scratch.path());
    Catalogue catalogue;
    const Contest contest = contest_in(base, repository.root(), catalogue);
    contest_.require_confinement();

    Console console(Console::Detail::logs);
    const Review review = review_pull_request({repository, base, tree, author_, contest, catalogue,
                                               device_.chosen(contest), device_.number.value_or(0), !no_reference_},
                                              console);
    console.clear();
    if (!comment_.empty()) write_atomically(comment_, review_markdown(review));
    output_.print(review_markdown(review), review_document(review));
    return review.outcome() == Review::Outcome::accepted   ? Exit::success
           : review.outcome() == Review::Outcome::rejected ? Exit::rejected
                                                           : Exit::judge_failed;
  }

 private:
  // A change must not be able to touch the rules that it is judged by.
  Contest contest_in(const fs::path& base, const fs::path& root, Catalogue& catalogue) const {
    ContestOptions options = contest_;
    for (std::string& folder : options.operator_dirs) folder = in_base(folder, root, base);
    options.file = in_base(contest_.file.empty() ? "contest.yaml" : contest_.file, root, base);
    if (!fs::exists(options.file)) {
      if (!contest_.file.empty()) throw InputError(fmt::format("--contest: {} is not in {}", contest_.file, base_));
      options.file.clear();
    }
    return named_contest(options.rule_flags(), "quick", catalogue);
  }

  std::string base_, author_, comment_;
  std::string tree_ = "submissions";
  ContestOptions contest_;
  DeviceOptions device_;
  bool no_reference_ = false;
  Output output_;
};

}  // namespace

CommandEntry check_command() {
  return {"check", "Gate a pull request: judge what it changed by the base's rules, and write a Markdown comment",
          "opjudge check --base origin/main --author alice --comment comment.md", std::make_shared<CheckCommand>()};
}

}  // namespace opjudge::cli
