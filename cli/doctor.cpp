// opjudge doctor: whether this machine can be trusted with a contest.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "harness/batch/self_test.hpp"
#include "harness/confine/launcher.hpp"
#include "harness/confine/layers.hpp"

namespace opjudge::cli {
namespace {

std::vector<Diagnostic> examine_confinement() {
  const Strings& layers = available_layers();
  const auto has = [&](const char* layer) { return contains(layers, layer); };
  const bool namespaces = has("network namespace");
  return {{"landlock",
           has("landlock")          ? "works"
           : has("mount namespace") ? "absent; a mount namespace stands in"
                                    : "absent",
           has("landlock") || has("mount namespace")
               ? ""
               : "use Linux 5.13 or later with landlock in its lsm= list, or allow user namespaces"},
          {"seccomp", has("seccomp") ? "works" : "absent",
           has("seccomp") ? "" : "use a kernel or container that allows seccomp filters"},
          {"namespaces", namespaces ? "work" : "refused; the other layers do without them",
           namespaces ? "" : "for one more layer, allow user namespaces"},
          {"resource limits", has("limits") ? "work" : "could not be set",
           has("limits") ? "" : "build opjudge again; lib/opjudge/confine does not run"}};
}

// Null if the back end cannot judge; the diagnostics then say why.
std::unique_ptr<Judge> examine_backend(const std::string& backend, int device, std::vector<Diagnostic>& found) {
  std::unique_ptr<Judge> judge;
  try {
    judge = std::make_unique<Judge>(backend, device);
  } catch (const Unavailable& cause) {
    found.push_back(
        {backend, cause.what(), "to judge on it, install its driver and compiler, and build opjudge again"});
    return nullptr;
  }
  found.push_back(
      {backend + " device", fmt::format("{}; {}", judge->facts().name, format_bytes(judge->facts().memory)), ""});
  found.push_back({backend + " compiler", judge->toolchain().compiler, ""});
  try {
    judge->require_sharing();
    found.push_back({backend + " shared memory", "works", ""});
  } catch (const Unavailable& cause) {
    found.push_back({backend + " shared memory", cause.what(),
                     "ask the machine's owner for the default compute mode, without MPS"});
    return nullptr;
  }
  for (Diagnostic& noise : judge->sources_of_noise())
    found.push_back({backend + " " + noise.subject, noise.finding, noise.remedy});
  return judge;
}

// Returns whether every submission got the verdict that is due.
bool report_self_test(const std::vector<SelfTestRow>& rows, std::string& text, Document& document) {
  Table table({"back end", "submission", "expected", "actual", ""});
  for (const SelfTestRow& row : rows) {
    const Entry& entry = row.entry;
    const std::string name = entry.team + "/" + entry.file;
    table.add({entry.backend, name, row.expected, name_of(entry.ruling.verdict),
               row.passed() ? "" : "FAILED " + entry.ruling.reason},
              row.passed() ? Ink::plain : Ink::red);
    document["self_test"].push_back({{"backend", entry.backend},
                                     {"submission", name},
                                     {"expected", row.expected},
                                     {"actual", name_of(entry.ruling.verdict)},
                                     {"reason", entry.ruling.reason},
                                     {"warnings", entry.warnings},
                                     {"passed", row.passed()}});
  }
  const auto passed = std::ranges::count_if(rows, &SelfTestRow::passed);
  text += fmt::format("\n{}{} of {} submissions got the verdict that is due.\n",
                      table.render(palette_for(STDOUT_FILENO)), passed, rows.size());
  return !rows.empty() && std::cmp_equal(passed, rows.size());
}

Exit doctor(const Arguments& arguments) {
  const Output output(arguments);
  Strings trees(verdict_names.begin(), verdict_names.end());
  trees.emplace_back(unfair_tree);
  const std::string only = choice("--verdict", arguments.verdict, trees, "");
  std::vector<Diagnostic> found;
  std::vector<std::unique_ptr<Judge>> judges;
  for (const std::string& backend : chosen_backends(arguments, Contest{})) {
    if (auto judge = examine_backend(backend, chosen_device(arguments), found)) judges.push_back(std::move(judge));
  }
  std::ranges::copy(examine_confinement(), std::back_inserter(found));

  Table table({"subject", "finding"});
  Document document{{"format", 1}, {"findings", Document::array()}};
  for (const auto& [subject, finding, remedy] : found) {
    table.add({subject, finding}, remedy.empty() ? Ink::plain : Ink::yellow);
    if (!remedy.empty()) table.add({"", "remedy: " + remedy}, Ink::dim);
    document["findings"].push_back({{"subject", subject}, {"finding", printable(finding)}, {"remedy", remedy}});
  }
  std::string text = table.render(palette_for(STDOUT_FILENO));
  bool sound = !judges.empty() && is_confined(available_layers());
  if (arguments.self_test && sound) {
    Console console;
    std::vector<SelfTestRow> rows;
    for (const std::unique_ptr<Judge>& judge : judges)
      std::ranges::move(self_test(*judge, only, console), std::back_inserter(rows));
    sound = report_self_test(rows, text, document);
  }
  output.print(text, document);
  return sound ? Exit::success : Exit::judge_failed;
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "Examine this machine's compilers, devices, confinement and sources of noise",
          .example = "opjudge doctor --self-test --backend cpu",
          .flags = {"--self-test", "--verdict", "--backend", "--device", "--format"},
          .run = doctor};
}

}  // namespace opjudge::cli
