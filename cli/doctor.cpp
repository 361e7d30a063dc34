// opjudge doctor: whether this machine can be trusted with a contest.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/inspect/self_test.hpp"
#include "harness/judge/controls.hpp"
#include "harness/languages/python/fork_server.hpp"
#include "harness/languages/python/python_language.hpp"
#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/layers.hpp"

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
           namespaces ? "" : "allow user namespaces, for one more layer and for a contest with a freeze"},
          {"resource limits", has("limits") ? "work" : "could not be set",
           has("limits") ? "" : "build opjudge again; lib/opjudge/confine does not run"}};
}

// Null if the back end cannot judge; the diagnostics then say why.
std::unique_ptr<LocalDevice> examine_backend(const Backend& described, int number, std::vector<Diagnostic>& found) {
  const std::string& backend = described.name;
  std::unique_ptr<LocalDevice> device;
  try {
    device = std::make_unique<LocalDevice>(described, number);
  } catch (const Unavailable& cause) {
    found.push_back(
        {backend, cause.what(),
         "to judge on it, install its driver; if it is not built, also its compiler, and build opjudge again"});
    return nullptr;
  }
  found.push_back(
      {backend + " device", fmt::format("{}; {}", device->facts().name, format_bytes(device->facts().memory)), ""});
  found.push_back({backend + " compiler", device->toolchain().compiler, ""});
  try {
    device->require_sharing();
    found.push_back({backend + " shared memory", "works", ""});
  } catch (const Unavailable& cause) {
    found.push_back({backend + " shared memory", cause.what(),
                     "ask the machine's owner for the default compute mode, without MPS"});
    return nullptr;
  }
  for (Diagnostic& noise : device->sources_of_noise())
    found.push_back({backend + " " + noise.subject, noise.finding, noise.remedy});
  return device;
}

// Those that entries start themselves, each tried in a runner.
void examine_compilers(const Language& language, const Device& device, std::vector<Diagnostic>& found) {
  const Catalogue catalogue;
  const Operator& any = catalogue.all().front();
  for (const CompilerCheck& check : language.compiler_checks(device.target())) {
    if (check.is_slow) continue;
    const std::string obstacle = obstacle_in(check, language, {any, any.variants, device.target()}, device);
    found.push_back(
        {fmt::format("{} on {}", check.compiler, device.backend().name),
         obstacle.empty() ? "works in a runner" : "fails, so submissions that use it are skipped: " + obstacle,
         obstacle.empty() ? "" : "install what is missing, or name it with --readable and --environment"});
  }
}

void examine_python(const std::string& wish, const std::vector<std::unique_ptr<LocalDevice>>& devices,
                    std::vector<Diagnostic>& found) {
  const Interpreter& interpreter = find_interpreter(wish);
  const ForkServer server =
      interpreter.obstacle.empty() ? fork_server_of(interpreter, false) : ForkServer{interpreter.obstacle};
  if (!server.obstacle.empty())
    return found.push_back({"python", "absent, so Python submissions are skipped", server.obstacle});
  found.push_back({"python", fmt::format("{}: {}", interpreter.program.string(), interpreter.versions()), ""});
  for (const std::unique_ptr<LocalDevice>& device : devices) {
    if (const std::string obstacle = server.obstacle_for(device->backend()); !obstacle.empty()) {
      found.push_back({"python on " + device->backend().name, "Python submissions are skipped", obstacle});
    } else {
      examine_compilers(python_language(wish), *device, found);
    }
  }
}

// Returns whether every submission got the expected verdict. Those that did not come last, so as to stay in sight.
bool report_self_test(std::vector<SelfTestRow> rows, std::string& text, Document& document) {
  std::ranges::stable_partition(rows, &SelfTestRow::passed);
  Table table({"back end", "submission", "expected", "actual", ""});
  for (const SelfTestRow& row : rows) {
    const Entry& entry = row.entry;
    const std::string name = entry.team + "/" + entry.source.file;
    table.add({entry.backend, name, row.expected, name_of(entry.status.verdict),
               row.passed() ? "" : "FAILED " + entry.status.reason},
              row.passed() ? Ink::plain : Ink::red);
    document["self_test"].push_back({{"backend", entry.backend},
                                     {"submission", name},
                                     {"expected", row.expected},
                                     {"actual", name_of(entry.status.verdict)},
                                     {"reason", entry.status.reason},
                                     {"warnings", entry.warnings},
                                     {"passed", row.passed()}});
  }
  const auto passed = std::ranges::count_if(rows, &SelfTestRow::passed);
  text += fmt::format("\n{}{} of {} submissions got the expected verdict.\n", table.render(Output::palette()),
                      passed, rows.size());
  return !rows.empty() && std::cmp_equal(passed, rows.size());
}

class DoctorCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    Strings folders = enum_names<Verdict>();
    folders.emplace_back(unfair_tree);
    flags.toggle("--self-test", self_test_, "Judge honest, wrong and broken submissions, and compare the verdicts");
    flags.choice({"--verdict", "NAME", "Only the self-test's submissions that are due this verdict"}, only_,
                 folders);
    device_.declare(flags);
    declare_python(flags, python_);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    std::vector<Diagnostic> found;
    std::vector<std::unique_ptr<LocalDevice>> devices;
    for (const Backend* backend : device_.chosen(Contest{})) {
      if (auto device = examine_backend(*backend, device_.number.value_or(0), found))
        devices.push_back(std::move(device));
    }
    examine_python(python_, devices, found);
    std::ranges::copy(examine_confinement(), std::back_inserter(found));

    Table table({"subject", "finding"});
    Document document{{"format", 1}, {"findings", Document::array()}};
    for (const auto& [subject, finding, remedy] : found) {
      table.add({subject, finding}, remedy.empty() ? Ink::plain : Ink::yellow);
      if (!remedy.empty()) table.add({"", "remedy: " + remedy}, Ink::dim);
      document["findings"].push_back({{"subject", subject}, {"finding", printable(finding)}, {"remedy", remedy}});
    }
    std::string text = table.render(Output::palette());
    bool sound = !devices.empty() && is_confined(available_layers());
    if (self_test_ && sound) {
      Console console;
      std::vector<SelfTestRow> rows;
      for (const std::unique_ptr<LocalDevice>& device : devices)
        std::ranges::move(self_test(*device, only_, python_, console), std::back_inserter(rows));
      sound = report_self_test(std::move(rows), text, document);
    }
    output_.print(text, document);
    return sound ? Exit::success : Exit::judge_failed;
  }

 private:
  bool self_test_ = false;
  std::string only_, python_;
  DeviceOptions device_;
  Output output_;
};

}  // namespace

CommandEntry doctor_command() {
  return {"doctor", "Examine this machine's compilers, devices, confinement and sources of noise",
          "opjudge doctor --self-test --backend cpu", std::make_shared<DoctorCommand>()};
}

}  // namespace opjudge::cli
