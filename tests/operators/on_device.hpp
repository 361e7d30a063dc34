// A fixture that sets up single trials of an operator on the back end under test.
#pragma once

#include <memory>
#include <optional>

#include "harness/contest/contest.hpp"
#include "harness/tasks/checks/workspace.hpp"
#include "tests/support/support.hpp"

const char* tested_backend();

namespace opjudge::testing {

// A trial with its inputs filled.
struct FilledTrial {
  FilledTrial(const std::string& op, const std::string& variant, const Case& subject,
              const std::string& seed = "seed");

  // Puts the oracle's answer in the outputs.
  void solve();
  std::vector<std::byte> bytes(std::size_t buffer) const;

  std::unique_ptr<Task> task;
  Plan plan;
  Trial trial;
  Workspace workspace;
};

class OnDevice : public ::testing::Test {
 protected:
  void SetUp() override;
};

}  // namespace opjudge::testing
