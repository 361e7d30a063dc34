// The references alone.
#include "harness/inspect/baseline.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "harness/judge/local_device.hpp"
#include "harness/judge/seed.hpp"

namespace opjudge {
namespace {

constexpr std::int64_t largest_side = 16384;

struct FoundDevice {
  const Backend* backend = nullptr;
  std::unique_ptr<LocalDevice> device;  // null if it is not usable
  std::string cause;
};

std::vector<FoundDevice> find_devices(const BaselineRequest& request) {
  std::vector<FoundDevice> found;
  for (const Backend* backend : request.backends) {
    const int first = backend->is_host ? 0 : request.device.value_or(0);
    for (int number = first; number == first || (!backend->is_host && !request.device); ++number) {
      try {
        found.push_back({backend, std::make_unique<LocalDevice>(*backend, number), ""});
      } catch (const Unavailable& cause) {
        if (number == first) found.push_back({backend, nullptr, cause.what()});
        break;
      }
    }
  }
  return found;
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

Case usual_case(const OperatorRules& rules) {
  const Operator& op = *rules.op;
  if (op.baseline.kind == YamlNode::Kind::null)
    return {rules.ranked.back().subject.parameters, op.datasets.front()};
  return read_cases(op.baseline, op, {op.datasets.front()}).front().subject;
}

class BaselineRun {
 public:
  BaselineRun(const BaselineRequest& request, Observer& observer)
      : request_(request),
        observer_(observer),
        seed_(request.options.seed.empty() ? fresh_seed() : request.options.seed),
        devices_(find_devices(request)) {}

  BaselineReport run() {
    BaselineReport report{.queued = request_.repeats.queued};
    for (const OperatorRules* rules : request_.operators) {
      Strings variants = rules->variants;
      std::erase_if(variants, [&](const std::string& name) { return !request_.options.wants(name); });
      const Case subject =
          request_.size ? resized(usual_case(*rules), *rules->op, *request_.size) : usual_case(*rules);
      for (const std::string& variant : variants) {
        report.rows.push_back({rules->op->name, variant, measure(first_device(true), *rules, variant, subject),
                               measure(first_device(false), *rules, variant, subject)});
      }
      if (rules->op->name == request_.surveyed_operator) survey(*rules, variants, report);
      done_ += 1 / static_cast<double>(request_.operators.size());
    }
    return report;
  }

 private:
  // A usable one if there is any; null if none was asked for.
  const FoundDevice* first_device(bool host) const {
    const FoundDevice* first = nullptr;
    for (const FoundDevice& found : devices_) {
      if (found.backend->is_host == host && (first == nullptr || (!first->device && found.device))) first = &found;
    }
    return first;
  }

  void survey(const OperatorRules& rules, const Strings& variants, BaselineReport& report) {
    report.surveyed_variants = variants;
    for (const FoundDevice& found : devices_) {
      const Case subject = resized(usual_case(rules), *rules.op, found.backend->is_host ? 512 : 2048);
      std::vector<BaselineCell>& row = report.survey.emplace_back();
      for (const std::string& variant : variants) row.push_back(measure(&found, rules, variant, subject));
    }
  }

  BaselineCell measure(const FoundDevice* found, const OperatorRules& rules, const std::string& variant,
                       const Case& subject) {
    if (found == nullptr) return {"", "", subject, {.status = {Verdict::skipped, ""}}};
    const Backend& backend = *found->backend;
    if (!found->device) return {backend.name, "", subject, {.status = {Verdict::unsupported, found->cause}}};
    if (!found->device->parts_of(*rules.op).reference)
      return {backend.name,
              "",
              subject,
              {.status = {Verdict::unsupported, "its default is Python, which `run` times"}}};
    LocalDevice& device = *found->device;
    observer_.progress(done_, fmt::format("{} {} {}", backend.name, rules.op->name, variant));
    BaselineJob job{blank_job(rules, variant, seed_, device), request_.repeats};
    job.job.ranked = {subject};
    if (backend.is_host && request_.host_memory) job.repeats.memory_limit = *request_.host_memory;
    const std::string number = device.number() > 0 ? fmt::format(" (device {})", device.number()) : "";
    return {backend.name, device.facts().name + number, subject, device.referee().baseline(job)};
  }

  const BaselineRequest& request_;
  Observer& observer_;
  std::string seed_;  // one for all, so that every device gets the same inputs
  std::vector<FoundDevice> devices_;
  double done_ = 0;
};

}  // namespace

Agreement BaselineRow::agreement() const {
  using Kind = Agreement::Kind;
  const BaselineResult& a = cpu.result;
  const BaselineResult& b = gpu.result;
  if (a.status.failed() || b.status.failed()) return {Kind::failed};
  if (!cpu.measured() || !gpu.measured())
    return {cpu.measured() || gpu.measured() ? Kind::one_checked : Kind::neither_ran};
  if (a.input_digest != b.input_digest) return {Kind::inputs_differ};
  if (a.output_digest == b.output_digest) return {Kind::identical};
  double difference = 0;
  double largest = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < a.output_sample.size(); ++i) {
    difference = std::max(difference, std::abs(a.output_sample[i] - b.output_sample.at(i)));
    largest = std::max(largest, std::abs(a.output_sample[i]));
  }
  return {Kind::close, difference / largest};
}

bool BaselineReport::sound() const {
  const auto failed = [](const BaselineCell& cell) { return cell.result.status.failed(); };
  return std::ranges::any_of(rows,
                             [](const BaselineRow& row) { return row.cpu.measured() || row.gpu.measured(); }) &&
         std::ranges::none_of(rows, [](const BaselineRow& row) { return row.agreement().failed(); }) &&
         std::ranges::none_of(survey, [&](const auto& row) { return std::ranges::any_of(row, failed); });
}

BaselineReport time_defaults(const BaselineRequest& request, Observer& observer) {
  return BaselineRun(request, observer).run();
}

}  // namespace opjudge
