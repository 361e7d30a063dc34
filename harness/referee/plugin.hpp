// Loads an operator's plug-in, and starts its trials.
#pragma once

#include <memory>
#include <opjudge/task.hpp>
#include <string>

#include "harness/referee/protocol/protocol.hpp"
#include "harness/runner/loaded_object.hpp"
#include "harness/tasks/checks/workspace.hpp"

namespace opjudge {

std::unique_ptr<Task> load_plugin(const std::string& plugin, const std::string& variant);
// The reference, which is trusted, in this process. Null if it lacks the variant, or the path is
// empty.
LoadedObject* load_reference(const std::string& path, const std::string& variant);

// A generator keyed by a SHA-256 of its arguments, so that one call's inputs reveal nothing of another's.
Random derive_random(const std::string& seed, const std::string& variant, const std::string& purpose,
                     std::size_t number);

// A trial with its parameters and its generator, and no buffers yet.
Trial make_trial(const std::string& seed, const std::string& variant, const Case& subject, std::size_t number);
// The same under a job's seed and rules.
Trial make_trial(const Job& job, const Case& subject, std::size_t number);

// The files of an organizer's own data that a job names. Each is copied to the device when it is first needed.
class LoadedDataFiles {
 public:
  explicit LoadedDataFiles(const Job& job) : paths_(job.data_files) {}

  OwnData of(const std::string& dataset);  // with no values for one of the operator's datasets

 private:
  std::map<std::string, std::string> paths_;
  std::map<std::string, Scratch<double>> values_;
};

}  // namespace opjudge
