// Notices when a device has become faster or slower.
#include "harness/queue/scheduler/drift_watch.hpp"

#include <cmath>

namespace opjudge {

// It times the longest case that is still quick, or else the shortest.
DriftWatch::DriftWatch(Device& device, const Rules& rules, const Entry& reference)
    : device_(device), contest_(*rules.contest), one_case_(*rules.of_operator) {
  constexpr double quick_us = 20'000;
  const auto merit = [](double time) { return time <= quick_us ? time : -time; };
  for (const VariantResult& variant : reference.variants) {
    for (const CaseResult& result : variant.cases) {
      const auto listed = std::ranges::find(rules.of_operator->ranked, result.subject, &ListedCase::subject);
      if (listed == rules.of_operator->ranked.end() ||
          (stored_us_ > 0 && merit(result.time_us) <= merit(stored_us_)))
        continue;
      stored_us_ = result.time_us;
      one_case_.variants = {variant.variant};
      one_case_.ranked = {{listed->subject}};
    }
  }
  normal_us_ = read();
}

double DriftWatch::read() {
  Observer nobody;
  const Rules rules{&contest_, &one_case_, {.mode = Mode::performance, .only_ranked = true}};
  const Entry entry =
      stored_us_ > 0 ? judge(reference_submission(rules.op(), device_), rules, device_, nobody).entry : Entry{};
  last_ = device_.time().now();
  return entry.variants.empty() || entry.variants[0].cases.empty() ? 0 : entry.variants[0].cases[0].time_us;
}

double DriftWatch::change(double from, double to) const {
  const double allowed = device_.backend().drift_share * from + device_.backend().drift_time.count();
  return from > 0 && to > 0 && std::abs(to - from) > allowed ? to / from - 1 : 0;
}

// One odd reading is noise. After two, the device gets a few seconds to come back.
DriftWatch::Drift DriftWatch::check() {
  Drift drift;
  double reading = 0;
  for (int attempt = 0; attempt < 4; ++attempt) {
    device_.time().sleep(Seconds{std::max(attempt - 1, 0)});
    reading = read();
    if (change(normal_us_, reading) == 0) return drift;
    if (attempt > 0) drift.change = change(normal_us_, reading);
  }
  normal_us_ = reading;
  return {drift.change, true};
}

}  // namespace opjudge
