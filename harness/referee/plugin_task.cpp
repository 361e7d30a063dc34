// An operator with a plug-in in C++.
#include "harness/referee/call_description.hpp"
#include "harness/referee/cross_check.hpp"
#include "harness/referee/dump.hpp"
#include "harness/referee/loaded_task.hpp"
#include "harness/referee/plugin.hpp"

namespace opjudge {
namespace {

class PluginTask final : public LoadedTask {
 public:
  explicit PluginTask(const Job& job)
      : job_(job),
        task_(load_plugin(job.plugin, job.variant)),
        cross_check_(*task_, job.reference_object, job.variant),
        data_files_(job) {}

  Plan plan(const Case& subject) const override { return task_->plan(subject); }
  Workspace::Options workspace_options(const std::vector<Plan>& /*plans*/,
                                       Workspace::Kind /*kind*/) const override {
    return {};
  }
  bool costs_about_its_floor() const override { return true; }

  void draw(Trial& trial, std::size_t /*number*/) override {
    trial.own_data = data_files_.of(trial.subject.dataset);
  }
  void fill(Trial& trial, Workspace& /*workspace*/) override { task_->fill(trial); }

  std::string describe_sample_call() const override {
    return opjudge::describe_sample_call(*task_, job_.ranked.empty() ? job_.unranked.at(0) : job_.ranked.front());
  }
  std::string describe_call(const Workspace& workspace) const override {
    return opjudge::describe_call(workspace.buffers());
  }

  Checked check(const Trial& trial, const std::optional<Returned>& /*returned*/) override {
    return {task_->check(trial)};
  }

  // An organizer's own data may defeat the reference too, so only the operator's datasets can show a contradiction.
  void cross_check(const Plan& plan, const Trial& trial, const Finding& finding) override {
    if (CrossCheck::is_small(plan) && trial.own_data.values == nullptr)
      cross_check_.confirm(plan, with_usual_tolerance(trial), finding);
  }

  void prepare_cross_check(const Plan& plan, Trial& trial, Workspace& workspace) override {
    if (!CrossCheck::is_small(plan)) return;
    draw(trial, 0);
    fill_and_seal(plan, trial, workspace);
    cross_check_.prepare(plan, with_usual_tolerance(trial));
  }

  void write_right_outputs(const Plan& plan, const Trial& trial) override {
    LoadedObject* reference = load_reference(job_.reference_object, job_.variant);
    const HostBuffers right = reference == nullptr || CrossCheck::is_small(plan)
                                  ? oracle_outputs(*task_, plan, trial)
                                  : reference_outputs(*reference, plan, trial);
    for (std::size_t i = 0; i < right.size(); ++i) copy_bytes(trial.buffers[i], right[i].data(), right[i].size());
  }

  void dump(const Plan& plan, const Trial& trial, bool answered) override {
    dump_call(job_, *task_, plan, trial, answered);
  }

 private:
  // A contest may ask for more than the reference gives.
  Trial with_usual_tolerance(Trial trial) const {
    for (auto& [key, value] : trial.tolerance) value = std::max(value, job_.usual_tolerance.at(key));
    return trial;
  }

  const Job& job_;
  std::unique_ptr<Task> task_;
  CrossCheck cross_check_;
  LoadedDataFiles data_files_;
};

}  // namespace

std::unique_ptr<LoadedTask> load_plugin_task(const Job& job) { return std::make_unique<PluginTask>(job); }

}  // namespace opjudge
