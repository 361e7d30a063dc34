// What the tests share: scratch folders, and running opjudge as a user does.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "base/yaml_input.hpp"
#include "harness/sandbox/process/child.hpp"
#include "scoring/record/record.hpp"

namespace opjudge::testing {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// For a command whose times do not matter, since evicting the real cache would be most of its work.
inline const std::string small_cache = "OPJUDGE_CPU_CACHE_SIZE=1Mi";

fs::path source_folder();
fs::path build_folder();
// The interpreter that scripts/setup has found or installed, which opjudge is given as OPJUDGE_PYTHON.
std::string test_python();

// The message of the InputError that the action throws; empty if it throws none.
std::string complaint(const std::function<void()>& action);

// What stands in a results folder, under its own rules.
StandingEntries standing_in(const fs::path& results);
fs::path entry_path(const fs::path& results, const Entry& entry);

struct Result {
  int status = -1;  // 128 + the signal, if one ended it
  std::string out;
  std::string err;
  Strings steps;  // the lines that name a long step, which are taken out of `err` since they depend on the load

  YamlNode yaml() const { return parse_yaml(out, "output", {.bytes = 1U << 24U, .depth = 16, .nodes = 1'000'000}); }
};

// A test with a folder of its own, in which programs run.
class InFolder : public ::testing::Test {
 protected:
  const fs::path& folder() const { return folder_.path(); }
  fs::path write(const fs::path& relative, std::string_view content) const;

  Result execute(const Strings& arguments, const Strings& variables = {}) const;
  Result opjudge(Strings arguments, const Strings& variables = {}) const;
  // In the background, with its output in ./log.
  std::unique_ptr<Child> start_opjudge(Strings arguments, const Strings& variables = {}) const;
  // Why the back end cannot be used here; empty if it can.
  std::string obstacle_to(const std::string& backend) const;

 private:
  TemporaryFolder folder_{fs::temp_directory_path()};
};

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                     bool fortran_order = false, char format = 1);

// A right top-k for the CPU, with `first` as its method's first statement.
std::string honest_topk(const std::string& first = "");

}  // namespace opjudge::testing
