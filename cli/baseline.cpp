// opjudge baseline: the default implementations alone, CPU against GPU, and GEMM by device and type.
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/baseline_report.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"

namespace opjudge::cli {
namespace {

constexpr std::int64_t largest_side = 16384;

struct Device {
  std::string backend;
  int number = 0;
  std::unique_ptr<Judge> judge;  // null if it is not usable
  std::string cause;
};

// Every device of each back end, or only the one that --device names.
std::vector<Device> find_devices(const Arguments& arguments, const Strings& backends) {
  std::vector<Device> devices;
  for (const std::string& backend : backends) {
    const int first = backend == "cpu" ? 0 : chosen_device(arguments);
    for (int number = first; number == first || (backend != "cpu" && arguments.device.empty()); ++number) {
      try {
        devices.push_back({backend, number, std::make_unique<Judge>(backend, number), ""});
      } catch (const Unavailable& cause) {
        if (number == first) devices.push_back({backend, number, nullptr, cause.what()});
        break;
      }
    }
  }
  return devices;
}

// Gives the case's largest sizes a new value. Where there are several, they are the sides of a matrix, and a value
// too large for a side is the number of its elements.
Case resized(Case subject, const Operator& op, std::int64_t size) {
  const std::int64_t usual = std::ranges::max(subject.parameters, {}, &Parameter::value).value;
  const auto is_largest = [&](const Parameter& p) { return p.word.empty() && p.value == usual; };
  if (std::ranges::count_if(subject.parameters, is_largest) > 1 && size > largest_side) {
    size = std::min(usual, static_cast<std::int64_t>(std::sqrt(size)));
  }
  for (std::size_t i = 0; i < subject.parameters.size(); ++i) {
    Parameter& parameter = subject.parameters[i];
    if (is_largest(parameter)) parameter.value = size;
    if (const std::string& bound = op.parameters[i].at_most; !bound.empty())
      parameter.value = std::min(parameter.value, subject.at(bound).value);
  }
  return subject;
}

Case usual_case(const Event& event) {
  const Operator& op = *event.op;
  if (op.baseline.kind == YamlNode::Kind::null)
    return {event.ranked.back().subject.parameters, op.datasets.front()};
  return read_cases(op.baseline, op, {op.datasets.front()}).front().subject;
}

class Survey {
 public:
  Survey(const Arguments& arguments, const Contest& contest, const std::vector<const Event*>& events)
      : settings_(chosen_settings(arguments, events)),
        seed_(settings_.seed.empty() ? fresh_seed() : settings_.seed) {
    repeats_ = {.count = 10, .patience = Seconds{2}, .queued = arguments.async};
    if (!arguments.repeat.empty())
      repeats_ = {.count = parse_flag("--repeat", arguments.repeat, parse_positive), .queued = arguments.async};
    if (!arguments.size.empty()) size_ = parse_flag("--size", arguments.size, parse_positive);
    if (!arguments.memory_limit.empty()) host_memory_ = contest.limits.memory;
    devices_ = find_devices(arguments, chosen_backends(arguments, contest));
  }

  BaselineReport run(const std::vector<const Event*>& events) {
    BaselineReport report{.queued = repeats_.queued};
    for (const Event* event : events) {
      Strings variants = event->variants;
      std::erase_if(variants, [&](const std::string& name) {
        return !settings_.only_variants.empty() && !contains(settings_.only_variants, name);
      });
      const Case subject = size_ > 0 ? resized(usual_case(*event), *event->op, size_) : usual_case(*event);
      for (const std::string& variant : variants) {
        report.rows.push_back({event->op->name, variant, measure(first_device(false), *event, variant, subject),
                               measure(first_device(true), *event, variant, subject)});
      }
      if (event->op->name == "gemm") survey_gemm(*event, variants, report);
      done_ += 1 / static_cast<double>(events.size());
    }
    console_.clear();
    return report;
  }

 private:
  // A usable one if there is any; null if none was asked for.
  const Device* first_device(bool gpu) const {
    const Device* found = nullptr;
    for (const Device& device : devices_) {
      if ((device.backend != "cpu") == gpu && (found == nullptr || (!found->judge && device.judge)))
        found = &device;
    }
    return found;
  }

  void survey_gemm(const Event& event, const Strings& variants, BaselineReport& report) {
    report.gemm_variants = variants;
    for (const Device& device : devices_) {
      const Case subject = resized(usual_case(event), *event.op, device.backend == "cpu" ? 512 : 2048);
      std::vector<BaselineCell>& row = report.gemm.emplace_back();
      for (const std::string& variant : variants) row.push_back(measure(&device, event, variant, subject));
    }
  }

  BaselineCell measure(const Device* device, const Event& event, const std::string& variant, const Case& subject) {
    if (device == nullptr) return {"", "", subject, {.ruling = {Verdict::skipped, ""}}};
    if (!device->judge) return {device->backend, "", subject, {.ruling = {Verdict::unsupported, device->cause}}};
    console_.progress(done_, fmt::format("{} {} {}", device->backend, event.op->name, variant));
    Repeats repeats = repeats_;
    if (device->backend == "cpu" && host_memory_) repeats.memory_limit = *host_memory_;
    const std::string number = device->number > 0 ? fmt::format(" (device {})", device->number) : "";
    return {device->backend, device->judge->facts().name + number, subject,
            device->judge->baseline(event, variant, subject, seed_, repeats)};
  }

  JudgeSettings settings_;
  std::string seed_;  // one for all, so that every device gets the same inputs
  Repeats repeats_;
  std::int64_t size_ = 0;
  std::optional<Bytes> host_memory_;
  std::vector<Device> devices_;
  Console console_;
  double done_ = 0;
};

Exit baseline(const Arguments& arguments) {
  const Output output(arguments);
  Catalogue catalogue;
  const Contest contest = chosen_contest(arguments, catalogue, "contest");
  const std::vector<const Event*> events = chosen_events(arguments, catalogue, contest);
  const BaselineReport report = Survey(arguments, contest, events).run(events);
  output.print(report.text(palette_for(STDOUT_FILENO)), report.document());
  return report.sound() ? Exit::success : Exit::judge_failed;
}

}  // namespace

Command baseline_command() {
  return {.name = "baseline",
          .summary = "Time the default implementations: CPU against GPU, and GEMM by device and type",
          .example = "opjudge baseline --size 1M --async",
          .flags = {"--size", "--repeat", "--async", "--contest", "--backend", "--device", "--operator",
                    "--variant", "--seed", "--memory-limit", "--operators", "--format"},
          .run = baseline};
}

}  // namespace opjudge::cli
