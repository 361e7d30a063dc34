// An operator as the referee uses it, whatever it is written in.
#pragma once

#include <memory>
#include <optional>

#include "harness/referee/protocol/protocol.hpp"
#include "harness/runner/supervise/answer.hpp"
#include "harness/tasks/checks/workspace.hpp"

namespace opjudge {

// In the operator's own files. Its message begins with the file and the line.
class OperatorMistake : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The problem needs other hardware, or has another interface. Its message is a sentence.
class CannotRunHere : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Each call is drawn, filled and then checked, and only one is under way at a time.
class LoadedTask {
 public:
  struct Checked {
    Finding finding;
    bool copied = false;             // the runner had to copy what the submission returned, within its time
    bool breaks_rule = false;        // the mistake is no wrong answer
    bool quotes_submission = false;  // the mistake may hold text that it chose
  };

  virtual ~LoadedTask() = default;

  virtual Plan plan(const Case& subject) const = 0;
  // Of one call of the case that was planned last. Zero where planning does not run the reference.
  virtual Seconds reference_time() const { return {}; }
  // Of cases that have been planned. Throws if zeros or a stored answer would pass them all.
  virtual void require_checkable(const std::vector<Case>& /*ranked*/) const {}
  // Once all cases have been planned.
  virtual Workspace::Options workspace_options(const std::vector<Plan>& plans, Workspace::Kind kind) const = 0;
  // Whether a case's floor tells how long making and checking one of its calls takes.
  virtual bool costs_about_its_floor() const = 0;
  // Whether a plan's bytes and operations are those of the usual algorithm, so that another may need fewer.
  virtual bool has_estimated_floor() const { return false; }

  // Whose calls follow, for a reference that keeps state as each submission does.
  virtual void turn_to(std::size_t /*caller*/) {}
  // The part of making the inputs that takes too long to do while the device is being watched.
  virtual void draw(Trial& trial, std::size_t number) = 0;
  // The workspace has been laid out for the trial.
  virtual void fill(Trial& trial, Workspace& workspace) = 0;

  // For a runner that needs types, as JSON: a call like any other, and the one that was last filled.
  virtual std::string describe_sample_call() const = 0;
  virtual std::string describe_call(const Workspace& workspace) const = 0;

  // With no `returned`, the referee itself has written the outputs' buffers.
  virtual Checked check(const Trial& trial, const std::optional<Returned>& returned) = 0;
  // Stores the last call's right answer, with which a later one may agree by chance. False if it has not.
  virtual bool store_answer() const { return false; }
  // As an answer to the last call.
  virtual bool stored_answer_nearly_passes() const { return false; }
  // After a submission has raised an error. Throws if the operator's own code fails in that call too.
  virtual void require_answerable(const Trial& /*trial*/) {}
  // Throws if the operator's own answers contradict that finding, as far as that is cheap to tell.
  virtual void cross_check(const Plan& plan, const Trial& trial, const Finding& finding) = 0;
  // Does ahead of time all of that which needs no submission's answer. It fills the trial if it has to.
  virtual void prepare_cross_check(const Plan& plan, Trial& trial, Workspace& workspace) = 0;

  // The names of those that a submission could leave out, since they are all zeros or all ones.
  virtual Strings unchecked_weights() const { return {}; }
  virtual void write_right_outputs(const Plan& plan, const Trial& trial) = 0;
  // As .npy files in the job's folder for that. The actual outputs are left out unless the call has `answered`.
  virtual void dump(const Plan& plan, const Trial& trial, bool answered) = 0;

  // Lays the workspace out, fills it and seals it.
  void fill_and_seal(const Plan& plan, Trial& trial, Workspace& workspace) {
    workspace.lay_out(plan, trial);
    fill(trial, workspace);
    workspace.seal(trial);
  }
  Workspace make_workspace(const std::vector<Plan>& plans, Workspace::Kind kind) const {
    return {plans, kind, workspace_options(plans, kind)};
  }
};

// The job must outlive each of these.
std::unique_ptr<LoadedTask> load_plugin_task(const Job& job);
std::unique_ptr<LoadedTask> load_python_task(const Job& job, const DeviceFacts& facts);

inline std::unique_ptr<LoadedTask> load_task(const Job& job, const DeviceFacts& facts) {
  return job.plugin.empty() ? load_python_task(job, facts) : load_plugin_task(job);
}

}  // namespace opjudge
