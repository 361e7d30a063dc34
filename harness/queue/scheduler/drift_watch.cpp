// Notices when a device has become faster or slower.
#include "harness/queue/scheduler/drift_watch.hpp"

#include <cmath>

namespace opjudge {

// It times the longest case that is still quick, or else the shortest.
DriftWatch::DriftWatch(Device& device, const Rules& rules, const Entry& reference)
    : backend_(device.backend()),
      time_(device.time()),
      shares_device_(rules.options.shares_device),
      contest_(*rules.contest),
      one_case_(*rules.of_operator) {
  constexpr double quick_us = 20'000;
  const auto suitability = [](double time) { return time <= quick_us ? time : -time; };
  for (const VariantResult& variant : reference.variants) {
    for (const CaseResult& result : variant.cases) {
      const auto listed = std::ranges::find(rules.of_operator->ranked, result.subject, &ListedCase::subject);
      if (listed == rules.of_operator->ranked.end() ||
          (stored_us_ > 0 && suitability(result.time_us) <= suitability(stored_us_)))
        continue;
      stored_us_ = result.time_us;
      provable_us_ = result.provable_us;
      one_case_.variants = {variant.variant};
      one_case_.ranked = {{listed->subject}};
    }
  }
  normal_us_ = read(device);
}

// 0 if there is no reading.
double DriftWatch::read(Device& device) {
  Observer nobody;
  const Rules rules{
      &contest_, &one_case_, {.mode = Mode::performance, .shares_device = shares_device_, .only_ranked = true}};
  try {
    const Entry entry =
        stored_us_ > 0 ? judge(reference_submission(rules.op(), device), rules, device, nobody).entry : Entry{};
    last_ = time_.now();
    return entry.has_times() ? entry.variants[0].cases[0].time_us : 0;
  } catch (const WasCrowded&) {
    last_ = time_.now();
    return 0;
  }
}

double DriftWatch::change(double from, double to) const {
  const double allowed = backend_.drift_share * from + backend_.drift_time.count();
  return from > 0 && to > 0 && std::abs(to - from) > allowed ? to / from - 1 : 0;
}

double DriftWatch::change_since_reference(Device& device) {
  if (change(stored_us_, normal_us_) == 0) return 0;
  normal_us_ = stored_us_;
  const Drift drift = check(device);
  return drift.lasting ? drift.change : 0;
}

// One odd reading is noise, and that may have been the first. After two, the device gets a few seconds to come
// back.
DriftWatch::Drift DriftWatch::check(Device& device) {
  Drift drift;
  double reading = 0;
  for (int attempt = 0; attempt < 4; ++attempt) {
    time_.sleep(Seconds{std::max(attempt - 1, 0)});
    reading = read(device);
    if (change(normal_us_, reading) == 0 || change(stored_us_, reading) == 0) return drift;
    if (attempt > 0) drift.change = change(normal_us_, reading);
  }
  normal_us_ = reading;
  stored_us_ = reading;
  return {drift.change, true};
}

}  // namespace opjudge
