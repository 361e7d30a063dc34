// Notices when a device has become faster or slower.
#include "harness/batch/drift_watch.hpp"

#include <cmath>
#include <thread>

namespace opjudge {

// The gauge is the longest case that is still quick, or else the shortest.
DriftWatch::DriftWatch(Judge& judge, const Batch& batch, const Event& event, const Entry& reference)
    : judge_(judge), contest_(batch.contest), gauge_(event) {
  constexpr double quick_us = 20'000;
  const auto merit = [](double time) { return time <= quick_us ? time : -time; };
  for (const VariantResult& variant : reference.variants) {
    for (const CaseResult& result : variant.cases) {
      const auto listed = std::ranges::find(event.ranked, result.subject, &ListedCase::subject);
      if (listed == event.ranked.end() || (stored_us_ > 0 && merit(result.time_us) <= merit(stored_us_))) continue;
      stored_us_ = result.time_us;
      gauge_.variants = {variant.variant};
      gauge_.ranked = {{listed->subject}};
    }
  }
  normal_us_ = read();
}

double DriftWatch::read() {
  const Entry entry = stored_us_ > 0
                          ? judge_.judge_reference(gauge_, contest_, {.mode = Mode::performance}, unheard).entry
                          : Entry{};
  last_ = Clock::now();
  return entry.variants.empty() || entry.variants[0].cases.empty() ? 0 : entry.variants[0].cases[0].time_us;
}

double DriftWatch::change(double from, double to) const {
  const double allowed = judge_.backend() == "cpu" ? 0.2 * from + 200 : 0.05 * from + 50;
  return from > 0 && to > 0 && std::abs(to - from) > allowed ? to / from - 1 : 0;
}

// One odd reading is noise. After two, the device gets a few seconds to come back.
DriftWatch::Drift DriftWatch::check() {
  Drift drift;
  double reading = 0;
  for (int attempt = 0; attempt < 4; ++attempt) {
    std::this_thread::sleep_for(Seconds{std::max(attempt - 1, 0)});
    reading = read();
    if (change(normal_us_, reading) == 0) return drift;
    if (attempt > 0) drift.change = change(normal_us_, reading);
  }
  normal_us_ = reading;
  return {drift.change, true};
}

}  // namespace opjudge
