// Checks the checker: on small cases, against both the reference and the plain CPU oracle.
#pragma once

#include <opjudge/task.hpp>
#include <string>

#include "harness/runner/loaded_object.hpp"

namespace opjudge {

using HostBuffers = std::vector<std::vector<std::byte>>;

// A trial's outputs, and the oracle's and the default's answers to it, by buffer. The inputs' places are empty.
HostBuffers outputs_of(const Plan& plan, const Trial& trial);
HostBuffers oracle_outputs(const Task& task, const Plan& plan, const Trial& trial);
HostBuffers reference_outputs(LoadedObject& reference, const Plan& plan, const Trial& trial);

class CrossCheck {
 public:
  CrossCheck(const Task& task, const std::string& reference_object, const std::string& variant);

  static bool is_small(const Plan& plan);

  // Does ahead of time all of confirm() that needs no submission's answer.
  void prepare(const Plan& plan, const Trial& trial);
  // Throws if the default, the oracle and the checker's finding on the trial's outputs do not all agree.
  void confirm(const Plan& plan, const Trial& trial, const Finding& finding);

 private:
  void compare_with_reference(const Plan& plan, const Trial& trial, const HostBuffers& truth, bool check_truth);

  const Task& task_;
  LoadedObject* reference_;  // null if the operator has no default for this variant
  // By the trial's generator: the oracle's answer, if it is the only right one.
  std::map<std::pair<std::uint64_t, std::uint64_t>, HostBuffers> prepared_;
};

}  // namespace opjudge
