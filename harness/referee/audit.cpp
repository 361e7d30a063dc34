// Hands an operator's check spoiled outputs, to see which of them it lets through.
#include "harness/referee/audit.hpp"

#include "harness/referee/cross_check.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/referee/python_task.hpp"
#include "harness/referee/spoil.hpp"
#include "harness/tasks/checks/workspace.hpp"

namespace opjudge {
namespace {

// By luck of the data a spoiled output may be within a sound tolerance, but not this many times in a row.
constexpr int passes_that_convict = 4;
constexpr std::size_t most_calls_of_a_case = 8;

// One spoiler on one output of one case.
struct Experiment {
  const Spoiler* spoiler;
  std::size_t buffer;
  int passes = 0;
  bool refused = false;

  bool settled() const { return refused || passes >= passes_that_convict; }
};

class Audit {
 public:
  explicit Audit(const Job& job)
      : job_(job),
        task_(load_task(job.plugin, job.variant)),
        reference_(load_reference(job.reference_object, job.variant)),
        data_files_(job) {}

  AuditResult run(Bytes memory) {
    for (const auto* cases : {&job_.unranked, &job_.drawn.cases, &job_.ranked}) {
      for (const Case& subject : *cases) {
        const Plan plan = task_->plan(subject);
        const bool affordable =
            cases == &job_.ranked ? memory_needed(plan) <= count_of(memory) : CrossCheck::is_small(plan);
        if (!affordable) continue;
        audit_case(subject, plan);
        if (cases == &job_.ranked) audit_repeating(subject, plan);
        if (!result_.refused_right_answer.empty()) return result_;
      }
    }
    return result_;
  }

 private:
  void audit_case(const Case& subject, const Plan& plan) {
    std::vector<Experiment> experiments;
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
      if (plan.buffers[i].role == Role::input || plan.buffers[i].bytes == 0) continue;
      for (const Spoiler& spoiler : spoilers) experiments.push_back({&spoiler, i});
    }
    Workspace workspace({plan}, Workspace::Kind::own);
    HostBuffers previous;
    // Some spoilers never apply, as NaN to integers, so a case ends once none has passed without a verdict.
    const auto is_open = [](const Experiment& each) { return each.passes > 0 && !each.settled(); };
    for (std::size_t number = 0;
         number < 2 || (number < most_calls_of_a_case && std::ranges::any_of(experiments, is_open)); ++number) {
      previous = audit_call(plan, filled_trial(subject, plan, number, workspace), previous, experiments);
    }
    ++result_.cases;
    for (const Experiment& experiment : experiments) {
      if (experiment.settled())
        record(experiment.spoiler->name, plan.buffers[experiment.buffer].name, subject, experiment.refused);
    }
  }

  // Where every call has nearly the same answer, as when data has a mean or does not depend on the seed, the last
  // one is hardly wrong. On a ranked case it must be refused all the same, or an entry could do the work once.
  void audit_repeating(const Case& subject, const Plan& plan) {
    Workspace workspace({plan}, Workspace::Kind::own);
    HostBuffers previous = right_outputs(plan, filled_trial(subject, plan, 0, workspace));
    bool refused = false;
    for (std::size_t number = 1; number <= most_calls_of_a_case && !refused; ++number) {
      const Trial trial = filled_trial(subject, plan, number, workspace);
      write_outputs(trial, std::exchange(previous, right_outputs(plan, trial)));
      refused = task_->check(trial).wrong();
    }
    record(last_answer, "all", subject, refused);
  }

  Trial filled_trial(const Case& subject, const Plan& plan, std::size_t number, Workspace& workspace) {
    Trial trial = make_trial(job_, subject, number);
    trial.own_data = data_files_.of(subject.dataset);
    workspace.lay_out(plan, trial);
    task_->fill(trial);
    workspace.seal(trial);
    return trial;
  }

  HostBuffers right_outputs(const Plan& plan, const Trial& trial) const {
    return reference_ == nullptr || CrossCheck::is_small(plan) ? oracle_outputs(*task_, plan, trial)
                                                               : reference_outputs(*reference_, plan, trial);
  }

  static void write_outputs(const Trial& trial, const HostBuffers& outputs) {
    for (std::size_t i = 0; i < outputs.size(); ++i)
      copy_bytes(trial.buffers[i], outputs[i].data(), outputs[i].size());
  }

  // Returns the right answer.
  HostBuffers audit_call(const Plan& plan, const Trial& trial, const HostBuffers& previous,
                         std::vector<Experiment>& experiments) {
    const HostBuffers unwritten = outputs_of(plan, trial);
    HostBuffers right = right_outputs(plan, trial);
    const auto write = [&](std::size_t buffer, const HostBuffer& bytes) {
      copy_bytes(trial.buffers[buffer], bytes.data(), bytes.size());
    };
    write_outputs(trial, right);
    if (const Finding finding = task_->check(trial); finding.wrong())
      result_.refused_right_answer = "At " + trial.subject.label() + ", " + finding.mistake + ".";
    for (Experiment& experiment : experiments) {
      if (experiment.settled()) continue;
      const std::size_t i = experiment.buffer;
      const RightOutput output{plan.buffers[i], right[i],
                               unwritten[i],    previous.empty() ? right[i] : previous[i],
                               plan.exact,      trial.random.fork(0x20000U).block(i).x};
      const HostBuffer spoiled = experiment.spoiler->spoil(output);
      if (!is_plainly_wrong(spoiled, output)) continue;
      write(i, spoiled);
      experiment.refused = task_->check(trial).wrong();
      experiment.passes += experiment.refused ? 0 : 1;
      write(i, right[i]);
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
  std::unique_ptr<Task> task_;
  LoadedObject* reference_;
  LoadedDataFiles data_files_;
  AuditResult result_;
};

}  // namespace

AuditResult audit_check(const AuditJob& request, const DeviceContext& context) {
  if (!request.job.python_task.empty()) return PythonTask(request.job, context.facts).audit();
  return Audit(request.job).run(context.facts.memory);
}

}  // namespace opjudge
