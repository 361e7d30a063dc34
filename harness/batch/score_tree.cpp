// Judges a whole tree and writes its results.
#include "harness/batch/score_tree.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/batch/parallel.hpp"
#include "harness/compat/performance_file.hpp"
#include "scoring/store.hpp"

namespace opjudge {
namespace {

class Scorer {
 public:
  Scorer(const Batch& batch, Observer& observer) : batch_(batch), observer_(observer) {}

  BatchResult run() {
    Strings usable;
    std::map<std::string, std::string> causes;
    for (const std::string& backend : batch_.backends) {
      if (entrants(backend).empty()) continue;
      std::optional<Judge> judge;
      try {
        judge.emplace(backend, batch_.device);
      } catch (const Unavailable& cause) {
        causes[backend] = cause.what();
        continue;
      }
      judge->require_sharing();
      usable.push_back(backend);
      score_on(*judge);
    }
    record_skipped(usable, causes);
    rank();
    return std::move(result_);
  }

 private:
  const Event& event_of(const Submission& submission) const { return *batch_.contest.find(submission.op->name); }

  std::vector<const Submission*> entrants(const std::string& backend) const {
    std::vector<const Submission*> found;
    for (const Submission& submission : batch_.submissions) {
      if (!submission.candidates(backend).empty()) found.push_back(&submission);
    }
    return found;
  }

  Compiled compile(const Submission& submission, const Toolchain& toolchain) const {
    const std::vector<fs::path> files = submission.candidates(toolchain.backend);
    if (files.size() == 1) {
      const Event& event = event_of(submission);
      return compile_submission(files[0], event, toolchain, batch_.contest.limits,
                                batch_.contest.forbidden_to(submission.team, event));
    }
    Strings names;
    for (const fs::path& file : files) names.push_back(printable(decode(file.filename().string())));
    const std::string reason = fmt::format("{} have an equal claim to {} on {}; keep one.", join(names, " and "),
                                           submission.op->name, toolchain.backend);
    return alike_for_all(event_of(submission), names[0], {{Verdict::compile_error, reason}});
  }

  // All compiling comes first, since it must not run beside a measurement on the CPU.
  void score_on(Judge& judge) {
    const std::vector<const Submission*> field = entrants(judge.backend());
    for (const Submission* submission : field) judge.parts_of(*submission->op);
    std::vector<Compiled> compiled(field.size());
    const auto total = static_cast<double>(field.size());
    in_parallel(
        field.size(), [&](std::size_t i) { compiled[i] = compile(*field[i], judge.toolchain()); },
        [&](std::size_t done) {
          observer_.progress(static_cast<double>(done) / total, "compiling for " + judge.backend());
        });

    std::map<std::string, Entry> references;
    for (std::size_t i = 0; i < field.size(); ++i) {
      const Event& event = event_of(*field[i]);
      const auto listener = [&](const std::string& team, double share) {
        return [&, team, share](const Progress& progress) {
          observer_.progress((static_cast<double>(i) + share * progress.fraction) / total,
                             fmt::format("{} {} {} {}", judge.backend(), team, event.op->name, progress.label));
        };
      };
      if (!references.contains(event.op->name)) {
        const Judged reference =
            judge.judge_reference(event, batch_.settings, listener(std::string(reference_team), 0));
        references[event.op->name] = reference.entry;
        record(reference);
      }
      Judged judged = judge.judge(field[i]->team, event, compiled[i], batch_.contest.limits, batch_.settings,
                                  listener(field[i]->team, 1));
      add_reference_times(judged.entry, references[event.op->name]);
      record(judged);
    }
  }

  void record(const Judged& judged) {
    const Entry& entry = judged.entry;
    const fs::path path = entry_path(batch_.results, entry);
    for (const auto& [extension, log] :
         {std::pair{".compile.log", &judged.compile_log}, {".run.log", &judged.run_log}}) {
      const fs::path log_path = fs::path(path).replace_extension(extension);
      if (log->empty()) {
        fs::remove(log_path);
      } else {
        write_atomically(log_path, *log);
      }
    }
    write_performance_file(batch_.results, entry);
    write_entry(path, entry);
    if (entry.team != reference_team) result_.verdicts.push_back(entry.ruling.verdict);
    result_.judge_failed |= entry.ruling.verdict == Verdict::judge_error;
    if (entry.ruling.verdict != Verdict::skipped) observer_.finished(entry);
  }

  // A file that another back end has judged, through a mapping header, is not skipped.
  void record_skipped(const Strings& usable, const std::map<std::string, std::string>& causes) {
    std::map<std::string, int> counts;
    for (const Submission& submission : batch_.submissions) {
      std::vector<fs::path> taken;
      for (const std::string& backend : usable)
        std::ranges::copy(submission.candidates(backend), std::back_inserter(taken));
      for (const auto& [backend, cause] : causes) {
        const std::vector<fs::path> files = submission.candidates(backend);
        if (files.empty() || std::ranges::find(taken, files[0]) != taken.end()) continue;
        taken.push_back(files[0]);
        record({skipped_entry(submission.team, event_of(submission), files[0], backend, cause)});
        ++counts[cause];
      }
    }
    for (const auto& [cause, count] : counts)
      observer_.note(fmt::format("skipped {} {}: {}", count, count == 1 ? "entry" : "entries", cause));
  }

  void rank() {
    const StoredEntries stored = read_entries(batch_.results);
    for (const std::string& complaint : stored.complaints)
      observer_.warn(complaint + "; this entry is left off the board");
    result_.leaderboard = rank_entries(stored.entries, batch_.contest.ranking_rules());
    const Document document = to_document(result_.leaderboard);
    write_atomically(batch_.results / "leaderboard.yaml", to_yaml(document));
    write_atomically(batch_.results / "leaderboard.json", to_json_text(document));
  }

  const Batch& batch_;
  Observer& observer_;
  BatchResult result_;
};

}  // namespace

BatchResult score_tree(const Batch& batch, Observer& observer) { return Scorer(batch, observer).run(); }

}  // namespace opjudge
