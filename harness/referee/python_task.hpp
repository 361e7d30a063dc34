// An operator in Python. The referee then runs inside the user's interpreter, and puts questions to
// opjudge_referee/questions.py.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>

#include "harness/referee/protocol/protocol.hpp"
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

// Only one may exist at a time. Each call is drawn, filled and then checked, and it keeps that call meanwhile.
class PythonTask final : public Task {
 public:
  struct Checked {
    Finding finding;
    bool copied = false;  // the runner had to copy what the submission returned, within its time
  };

  PythonTask(const Job& job, const DeviceFacts& facts);
  PythonTask(const PythonTask&) = delete;
  PythonTask& operator=(const PythonTask&) = delete;
  ~PythonTask() override;

  Plan plan(const Case& subject) const override;
  // Once all cases have been planned.
  Workspace::Options workspace_options(const std::vector<Plan>& plans, bool shared) const;

  // Makes the inputs in the referee's own memory, which takes too long to do while the device is being watched.
  void draw(const Trial& trial, std::size_t number) const;
  // Copies them to the buffers. Returns the call's description for a Python runner.
  std::string fill(Trial& trial, Workspace& workspace) const;
  // `returned` is the runner's account of where the outputs are; empty if they were written in place.
  Checked check(const std::string& returned) const;
  void dump(const std::string& folder) const;

  AuditResult audit() const;
  // Whether zeros, or one call's answer, pass for every call of some ranked case.
  bool passes_a_fixed_answer() const;

 private:
  // Task's way of making a call needs no more than a trial, and is not this one's.
  void fill(Trial& trial) const override;
  Finding check(const Trial& trial) const override;
  void oracle(const Trial& trial) const override;

  nlohmann::json run_audit(const std::vector<Case>& with_spoiled_elements) const;

  const Job& job_;
  Bytes memory_;
  bool writable_inputs_ = false;
  mutable std::map<std::size_t, std::size_t> reference_bytes_;  // the reference's peak, by the plan's bytes
};

inline const PythonTask* as_python(const Task& task) { return dynamic_cast<const PythonTask*>(&task); }

}  // namespace opjudge
