// The code that makes an operator's inputs and checks its outputs: a plug-in in C++, or modules in Python.
#pragma once

#include "harness/judge/rules.hpp"

namespace opjudge {

class TaskCode {
 public:
  virtual ~TaskCode() = default;

  // Why this machine cannot run it, as a sentence; empty if it can.
  virtual std::string obstacle(const Contest& contest) const = 0;
  // The submission of the team `reference`.
  virtual Sources reference_source(const Operator& op, const Toolchain& toolchain) const = 0;
  // Changes with the operator's files and with opjudge's code that calls them.
  virtual std::string checks_digest(const Operator& op) const = 0;
  // Throws InputError for a mistake in the operator.
  virtual OperatorParts build(const Operator& op, const Toolchain& toolchain) const = 0;
  // Adds what the referee needs beyond those parts.
  virtual void describe_to_referee(const Rules& rules, const Device& device, Job& job) const = 0;
};

const TaskCode& task_code_of(const Operator& op);
const TaskCode& python_task_code();

}  // namespace opjudge
