// Hands an operator's check spoiled outputs, to see which of them it lets through.
#include "harness/referee/audit.hpp"

#include "harness/referee/cross_check.hpp"
#include "harness/referee/loaded_task.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/referee/spoil.hpp"
#include "harness/tasks/checks/workspace.hpp"

namespace opjudge {
namespace {

// By luck of the data a spoiled output may be within a sound tolerance, but not this many times in a row.
constexpr int passes_that_convict = 4;
constexpr std::size_t most_calls_of_a_case = 8;
// Times the tolerance. A fixed answer that comes so near passes with other seeds.
constexpr double near_miss = 2;

// One spoiler on one output of one case.
struct Experiment {
  const Spoiler* spoiler;
  std::size_t buffer;
  int passes = 0;
  bool refused = false;

  bool settled() const { return refused || passes >= passes_that_convict; }
};

// What a call's outputs hold, by buffer, in the device's memory.
class Snapshot {
 public:
  Snapshot(const Plan& plan, const Trial& trial) {
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
      if (plan.buffers[i].role == Role::input) continue;
      const Scratch<std::byte>& copy = copies_.try_emplace(i, plan.buffers[i].bytes).first->second;
      copy_bytes(copy.data(), trial.buffers[i], copy.size());
    }
  }

  const std::byte* of(std::size_t buffer) const { return copies_.at(buffer).data(); }
  void restore(const Trial& trial) const {
    for (const auto& [buffer, copy] : copies_) copy_bytes(trial.buffers[buffer], copy.data(), copy.size());
  }

 private:
  std::map<std::size_t, Scratch<std::byte>> copies_;
};

class Audit {
 public:
  Audit(const Job& job, LoadedTask& task, Bytes memory) : job_(job), task_(task), memory_(memory) {}

  AuditResult run() {
    for (const auto* cases : {&job_.unranked, &job_.drawn.cases, &job_.ranked}) {
      for (const Case& subject : *cases) {
        const Plan plan = task_.plan(subject);
        const bool is_ranked = cases == &job_.ranked;
        if (is_ranked ? !fits(plan) : !CrossCheck::is_small(plan)) continue;
        try_spoilers(subject, plan);
        if (is_ranked) try_fixed_answers(subject, plan);
        if (is_ranked && &subject == &cases->front()) find_constant_outputs(subject, plan);
        if (!result_.refused_right_answer.empty()) return result_;
      }
    }
    return result_;
  }

 private:
  bool fits(const Plan& plan) const { return memory_needed(plan) <= count_of(memory_); }

  Trial filled_trial(const Case& subject, const Plan& plan, std::size_t number, Workspace& workspace) {
    Trial trial = make_trial(job_, subject, number);
    task_.draw(trial, number);
    task_.fill_and_seal(plan, trial, workspace);
    return trial;
  }

  Finding check(const Trial& trial) { return task_.check(trial, std::nullopt).finding; }

  // Where every call has nearly the same answer, as when data has a mean or does not depend on the seed, the last
  // one is hardly wrong. On a ranked case it must be refused all the same, or an entry could do the work once.
  void try_fixed_answers(const Case& subject, const Plan& plan) {
    Workspace workspace = task_.make_workspace({plan}, Workspace::Kind::own);
    const Trial first = filled_trial(subject, plan, 0, workspace);
    task_.write_right_outputs(plan, first);
    const Snapshot stored(plan, first);
    const auto may_pass = [&](const Trial& trial) {
      const Finding finding = check(trial);
      return !finding.wrong() || (finding.tolerance_used > 1 && finding.tolerance_used <= near_miss);
    };
    bool stored_passes = true;
    bool zeros_pass = true;
    for (std::size_t number = 1; number <= most_calls_of_a_case && (stored_passes || zeros_pass); ++number) {
      const Trial trial = filled_trial(subject, plan, number, workspace);
      stored.restore(trial);
      stored_passes = stored_passes && may_pass(trial);
      for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
        if (plan.buffers[i].role != Role::input)
          fill_with_zeros(static_cast<std::byte*>(trial.buffers[i]), plan.buffers[i].bytes);
      }
      zeros_pass = zeros_pass && may_pass(trial);
    }
    record(all_zeros, "all", subject, !zeros_pass);
    record(last_answer, "all", subject, !stored_passes);
  }

  // Such an output is no fault of the check's, but its author may want other data.
  void find_constant_outputs(const Case& subject, const Plan& plan) {
    std::vector<std::size_t> outputs;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
      if (plan.buffers[i].role != Role::input && plan.buffers[i].bytes > 0) outputs.push_back(i);
    }
    if (outputs.size() < 2) return;
    Workspace workspace = task_.make_workspace({plan}, Workspace::Kind::own);
    const Trial first = filled_trial(subject, plan, 0, workspace);
    task_.write_right_outputs(plan, first);
    const Snapshot stored(plan, first);
    for (std::size_t number = 1; number <= most_calls_of_a_case && !outputs.empty(); ++number) {
      const Trial trial = filled_trial(subject, plan, number, workspace);
      std::erase_if(outputs, [&](std::size_t i) {
        task_.write_right_outputs(plan, trial);
        copy_bytes(trial.buffers[i], stored.of(i), plan.buffers[i].bytes);
        return check(trial).wrong();
      });
    }
    for (const std::size_t i : outputs) result_.constant_outputs.push_back(plan.buffers[i].name);
  }

  void try_spoilers(const Case& subject, const Plan& plan) {
    std::vector<Experiment> experiments;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
      if (plan.buffers[i].role == Role::input || plan.buffers[i].bytes == 0) continue;
      for (const Spoiler& spoiler : spoilers) experiments.push_back({&spoiler, i});
    }
    Workspace workspace = task_.make_workspace({plan}, Workspace::Kind::own);
    std::optional<Snapshot> previous;
    // Some spoilers never apply, as NaN to integers, so a case ends once none has passed without a verdict.
    const auto is_open = [](const Experiment& each) { return each.passes > 0 && !each.settled(); };
    for (std::size_t number = 0; number < most_calls_of_a_case; ++number) {
      if (number >= 2 && std::ranges::none_of(experiments, is_open)) break;
      previous = spoil_call(plan, filled_trial(subject, plan, number, workspace), previous, experiments);
    }
    ++result_.cases;
    for (const Experiment& experiment : experiments) {
      if (experiment.settled())
        record(experiment.spoiler->name, plan.buffers[experiment.buffer].name, subject, experiment.refused);
    }
  }

  // Returns the right answer.
  Snapshot spoil_call(const Plan& plan, const Trial& trial, const std::optional<Snapshot>& previous,
                      std::vector<Experiment>& experiments) {
    const Snapshot unwritten(plan, trial);
    task_.write_right_outputs(plan, trial);
    Snapshot right(plan, trial);
    if (const Finding finding = check(trial); finding.wrong())
      result_.refused_right_answer = "At " + trial.subject.label() + ", " + finding.mistake + ".";
    for (Experiment& experiment : experiments) {
      if (experiment.settled()) continue;
      const std::size_t i = experiment.buffer;
      const RightOutput output{.buffer = plan.buffers[i],
                               .place = static_cast<std::byte*>(trial.buffers[i]),
                               .right = right.of(i),
                               .unwritten = unwritten.of(i),
                               .previous = previous ? previous->of(i) : right.of(i),
                               .exact = plan.exact,
                               .random_word = trial.random.fork(0x20000U).block(i).x};
      if (experiment.spoiler->spoil(output)) {
        experiment.refused = check(trial).wrong();
        if (!experiment.refused) ++experiment.passes;
      }
      right.restore(trial);
    }
    return right;
  }

  void record(const std::string& spoiled, const std::string& output, const Case& subject, bool refused) {
    auto row = std::ranges::find_if(
        result_.rows, [&](const AuditRow& each) { return each.spoiled == spoiled && each.output == output; });
    if (row == result_.rows.end()) row = result_.rows.insert(row, {spoiled, output});
    ++row->tried;
    if (!refused && row->let_through++ == 0) row->first_case = subject.label();
  }

  const Job& job_;
  LoadedTask& task_;
  Bytes memory_;
  AuditResult result_;
};

}  // namespace

AuditResult audit_check(const AuditJob& request, const DeviceContext& context) {
  const Job& job = request.job;
  const std::unique_ptr<LoadedTask> task = load_task(job, context.facts);
  AuditResult result = Audit(job, *task, context.facts.memory).run();
  result.unchecked_weights = task->unchecked_weights();
  return result;
}

}  // namespace opjudge
