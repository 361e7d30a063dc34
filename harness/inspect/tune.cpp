// Judges every combination of macro values, and ranks them.
#include "harness/inspect/tune.hpp"

#include <fmt/format.h>

#include "base/statistics.hpp"
#include "harness/judge/seed.hpp"
#include "harness/queue/scheduler/scheduler.hpp"

namespace opjudge {
namespace {

constexpr std::size_t most_points = 1024;

class Tuning final : public Workload {
 public:
  explicit Tuning(std::vector<TunedPoint>& points) : points_(points) {}

  Claim begin(Assignment& assignment, bool /*last_try*/) override {
    const Submission& submission = assignment.submission;
    for (const auto& [name, value] : submission.build_options.macros) {
      if (contains(submission.program->log, name + "\" redefined") ||
          contains(submission.program->log, name + "' redefined"))
        throw InputError(
            fmt::format("-D: {0} defines {1} itself; put #ifndef {1} around that", submission.sources.name, name));
    }
    return {};
  }

  void finish(const Assignment& assignment, const JudgeResult& result) override {
    TunedPoint& point = points_[assignment.tag];
    point.status = result.entry.status;
    for (const KernelResources& kernel : result.program->kernels) {
      point.registers = std::max(point.registers, kernel.registers);
      point.spill_bytes += kernel.spill_stores;
    }
    if (!point.status.accepted()) return;
    std::vector<double> times;
    double variance = 0;
    for (const VariantResult& variant : result.entry.variants) {
      for (const CaseResult& timed : variant.cases) {
        times.push_back(timed.time_us);
        variance += timed.noise * timed.noise;
      }
    }
    point.time_us = geometric_mean(times);
    point.noise = std::sqrt(variance) / static_cast<double>(times.size());
  }

 private:
  std::vector<TunedPoint>& points_;
};

}  // namespace

std::vector<TunedPoint> combinations(const std::vector<std::pair<std::string, std::string>>& macros,
                                     const Sources& sources) {
  std::vector<TunedPoint> points(1);
  for (const auto& [name, values] : macros) {
    const bool used =
        contains(sources.text, name) || std::ranges::any_of(sources.headers, [&name = name](const auto& header) {
          return contains(header.second, name);
        });
    if (!used && sources.refusal.empty())
      throw InputError(fmt::format("-D: {} never mentions {}", sources.name, name));
    if (points[0].macros.contains(name))
      throw InputError("-D: " + name + " is given twice; put commas between its values");
    std::vector<TunedPoint> more;
    for (const TunedPoint& point : points) {
      for (const std::string& value : split(values, ',')) more.emplace_back(point).macros[name] = value;
    }
    if (more.empty() || more.size() > most_points)
      throw InputError(fmt::format("-D: with {} there are {} combinations, and there may be 1 to {}", name,
                                   more.size(), most_points));
    points = std::move(more);
  }
  return points;
}

std::vector<TunedPoint> tune(const Submission& submission, std::vector<TunedPoint> points, Rules rules,
                             Device& device, Observer& observer) {
  if (rules.options.seed.empty()) rules.options.seed = fresh_seed();
  std::vector<Assignment> assignments;
  for (const TunedPoint& point : points) {
    assignments.push_back(
        {.submission = submission, .rules = rules, .model = device.model(), .tag = assignments.size()});
    assignments.back().submission.build_options.macros = point.macros;
  }
  Tuning tuning(points);
  schedule(std::move(assignments), {&device}, tuning, observer, {.build_first = true});
  std::ranges::stable_sort(points, {}, &TunedPoint::time_us);
  return points;
}

}  // namespace opjudge
