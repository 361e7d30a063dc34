// What the tests share.
#include "tests/support/support.hpp"

#include <fcntl.h>

#include "harness/sandbox/process/child.hpp"
#include "scoring/record/paths.hpp"

namespace opjudge::testing {

fs::path source_folder() { return OPJUDGE_SOURCE; }
fs::path build_folder() { return OPJUDGE_BUILD; }

std::string test_python() {
  const auto variable = [](const char* name) {
    return std::string(std::getenv(name) != nullptr ? std::getenv(name) : "");
  };
  const fs::path caches =
      variable("XDG_CACHE_HOME").empty() ? variable("HOME") + "/.cache" : variable("XDG_CACHE_HOME");
  const fs::path installed = caches / "opjudge-python/bin/python3";
  return !variable("OPJUDGE_PYTHON").empty() ? variable("OPJUDGE_PYTHON")
         : fs::exists(installed)             ? installed.string()
                                             : "python3";
}

static Strings environment_with(Strings variables) {
  variables.push_back("OPJUDGE_PYTHON=" + test_python());
  variables.push_back("OPJUDGE_CACHE=" + (build_folder() / "tests/cache").string());
  std::ranges::copy(whole_environment(), std::back_inserter(variables));
  return variables;
}

std::string complaint(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

StandingEntries standing_in(const fs::path& results) {
  return read_standing(RecordReader(results), read_stored_rules(results).value_or(StoredRules{}));
}

fs::path entry_path(const fs::path& results, const Entry& entry) { return results / record_path::entry(entry); }

fs::path InFolder::write(const fs::path& relative, std::string_view content) const {
  write_atomically(folder() / relative, content);
  return folder() / relative;
}

Result InFolder::execute(const Strings& arguments, const Strings& variables) const {
  const TemporaryFolder streams(fs::temp_directory_path());
  const Descriptor out(open((streams.path() / "out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const Descriptor err(open((streams.path() / "err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  Child child({arguments, environment_with(variables), folder(), {out.get(), err.get()}});
  const Ending ending = child.wait_for(Seconds{800}).value_or(Ending{false, -1});
  Result result{ending.code + (ending.signalled ? 128 : 0),
                read_file(streams.path() / "out"),
                read_file(streams.path() / "err"),
                {}};
  for (const std::string& line : split(result.err, '\n')) {
    if (line.starts_with("... ")) result.steps.push_back(line);
  }
  for (const std::string& step : result.steps) result.err.erase(result.err.find(step + "\n"), step.size() + 1);
  return result;
}

Result InFolder::opjudge(Strings arguments, const Strings& variables) const {
  arguments.insert(arguments.begin(), build_folder() / "bin/opjudge");
  return execute(arguments, variables);
}

std::unique_ptr<Child> InFolder::start_opjudge(Strings arguments, const Strings& variables) const {
  arguments.insert(arguments.begin(), build_folder() / "bin/opjudge");
  const Descriptor log(open((folder() / "log").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  return std::make_unique<Child>(Command{arguments, environment_with(variables), folder(), {log.get(), log.get()}});
}

std::string InFolder::obstacle_to(const std::string& backend) const {
  const YamlNode listing = opjudge({"list", "--backend", backend, "--format", "yaml"}).yaml();
  const YamlNode* reason = listing.at("backends").items().at(0)->find("reason");
  return reason != nullptr ? reason->text : "";
}

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data, bool fortran_order,
                     char format) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': " + (fortran_order ? "True" : "False") +
                             ", 'shape': " + shape + ", }  \n";
  return "\x93NUMPY" + std::string{format, '\0', static_cast<char>(header.size())} +
         std::string(format == 1 ? 1 : 3, '\0') + header + data;
}

std::string honest_topk(const std::string& first) {
  return replace_all(read_file(source_folder() / "submissions/partial_sort/topk_pair.cpp"), "bool descending) {",
                     "bool descending) {" + first);
}

}  // namespace opjudge::testing
