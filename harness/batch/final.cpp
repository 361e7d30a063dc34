// A final.
#include "harness/batch/final.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/batch/parallel.hpp"
#include "harness/batch/scheduler.hpp"

namespace opjudge {
namespace {

constexpr std::size_t final_rounds = 3;

struct Finalist {
  std::string team;
  Compiled compiled;
  std::vector<Judged> rounds;
};

// Each case takes its middle round, and a variant that failed in any round has failed.
Judged combine(const std::vector<Judged>& rounds) {
  for (const Judged& round : rounds) {
    if (round.entry.ruling.verdict != rounds.front().entry.ruling.verdict && round.entry.ruling.failed())
      return round;
  }
  Judged all = rounds.front();
  for (std::size_t v = 0; v < all.entry.variants.size(); ++v) {
    VariantResult& variant = all.entry.variants[v];
    for (const Judged& round : rounds) {
      if (variant.ruling.accepted() && !round.entry.variants[v].ruling.accepted())
        variant = round.entry.variants[v];
    }
    for (std::size_t c = 0; c < variant.cases.size(); ++c) {
      std::vector<CaseResult> results(rounds.size());
      std::ranges::transform(rounds, results.begin(),
                             [&](const Judged& round) { return round.entry.variants[v].cases.at(c); });
      std::ranges::sort(results, {}, &CaseResult::time_us);
      CaseResult& middle = variant.cases[c] = results[results.size() / 2];
      middle.noise =
          std::max(middle.noise, (results.back().time_us - results.front().time_us) / 2 / middle.time_us);
    }
  }
  all.entry.ruling = overall_ruling(all.entry.variants);
  return all;
}

std::unique_ptr<Judge> judge_of_model(const Batch& batch, const std::string& backend, const std::string& model) {
  auto judge = std::make_unique<Judge>(backend, batch.device.value_or(0));
  if (printable(judge->facts().name) == model) return judge;
  const std::vector<DeviceFacts>& devices = judge->all_devices();
  const auto found =
      std::ranges::find(devices, model, [](const DeviceFacts& facts) { return printable(facts.name); });
  if (batch.device || found == devices.end()) throw Unavailable("this machine has no " + model);
  return std::make_unique<Judge>(backend, static_cast<int>(found - devices.begin()));
}

class Final {
 public:
  Final(const Batch& batch, const Contest& contest, const ResultsFolder& out, Observer& observer)
      : batch_(batch), contest_(contest), out_(out), observer_(observer) {}

  bool hold(Judge& judge, const Event& event, const std::set<std::string>& teams) const {
    judge.require_sharing();
    std::vector<Finalist> field = compile(judge, event, teams);
    JudgeSettings settings{.commit = batch_.settings.commit};
    const Judged reference = judge.judge_reference(event, contest_, settings, unheard);
    record_with_sources(out_, reference, {}, contest_);
    // All meet the same inputs, and each round begins with another team.
    settings.seed = batch_.settings.seed.empty() ? fresh_seed() : batch_.settings.seed;
    const std::size_t turns = final_rounds * field.size();
    for (std::size_t turn = 0; turn < turns; ++turn) {
      Finalist& one = field[(turn + turn / field.size()) % field.size()];
      one.rounds.push_back(
          judge.judge(one.team, event, one.compiled, contest_, settings, [&](const Progress& progress) {
            observer_.progress((static_cast<double>(turn) + progress.fraction) / static_cast<double>(turns),
                               fmt::format("final of {}: {}", event.op->name, one.team));
          }));
    }
    bool sound = reference.entry.ruling.verdict != Verdict::judge_error;
    for (const Finalist& one : field) {
      Judged judged = combine(one.rounds);
      add_reference_times(judged.entry, reference.entry);
      record_with_sources(out_, judged, one.compiled.sources, contest_);
      observer_.finished(judged.entry);
      sound &= judged.entry.ruling.verdict != Verdict::judge_error;
    }
    for (const Entry& entry : read_entries(out_.path()).entries) {
      if (entry.device == reference.entry.device && entry.operator_name == event.op->name &&
          entry.team != reference_team && !teams.contains(entry.team))
        out_.retire(entry);
    }
    return sound;
  }

 private:
  std::vector<Finalist> compile(const Judge& judge, const Event& event, const std::set<std::string>& teams) const {
    std::vector<Finalist> field;
    for (const std::string& team : teams) {
      const Entry entry =
          batch_.results
              .stored({.team = team, .operator_name = event.op->name, .device = printable(judge.facts().name)})
              .value();
      const fs::path file = sources_path(batch_.results.path(), entry.digest) / kept_name(entry);
      if (!fs::exists(file))
        throw InputError(fmt::format("the source of {}'s {} is not in {}; judge it again with --team", team,
                                     event.op->name, batch_.results.path().string()));
      field.push_back({team, {gather_sources({file}, contest_.limits.source_size)}});
      field.back().compiled.sources.sha256 = entry.sha256;
    }
    in_parallel(
        field.size(),
        [&](std::size_t i) {
          field[i].compiled = compile_submission(field[i].compiled.sources, event, judge.toolchain(),
                                                 contest_.limits, contest_.forbidden_to(field[i].team, event));
        },
        [](std::size_t) {});
    return field;
  }

  const Batch& batch_;
  const Contest& contest_;
  const ResultsFolder& out_;
  Observer& observer_;
};

}  // namespace

bool hold_final(const Batch& batch, const Leaderboard& leaderboard, int places, const Contest& contest,
                const ResultsFolder& out, Observer& observer) {
  std::map<std::array<std::string, 3>, std::set<std::string>> fields;
  for (const Board& board : leaderboard.boards) {
    const bool chosen = std::ranges::any_of(
        batch.submissions, [&](const Submission& one) { return one.op->name == board.operator_name; });
    if (board.outdated || !chosen || !contains(batch.backends, board.backend) ||
        contest.find(board.operator_name) == nullptr)
      continue;
    for (const Placing& placing : board.ranking) {
      if (placing.rank && *placing.rank <= places)
        fields[{board.backend, board.device, board.operator_name}].insert(placing.team);
    }
  }
  std::size_t held = 0;
  bool sound = true;
  for (const auto& [key, teams] : fields) {
    const auto& [backend, model, name] = key;
    try {
      sound &= Final(batch, contest, out, observer)
                   .hold(*judge_of_model(batch, backend, model), *contest.find(name), teams);
      ++held;
    } catch (const Unavailable& cause) {
      observer.warn(fmt::format("the final of {} on {} is not held: {}", name, model, cause.what()));
    }
  }
  return sound && (held > 0 || fields.empty());
}

}  // namespace opjudge
