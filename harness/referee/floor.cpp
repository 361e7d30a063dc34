// The least time that the device needs for a case, by rates measured on it.
#include "harness/referee/floor.hpp"

#include <algorithm>

#include "base/sha256.hpp"
#include "harness/backends/instruments.hpp"
#include "harness/referee/usual_rates.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

Microseconds best_time(const CacheEvictor& evictor, const std::function<void()>& work) {
  device::ContextFence fence;
  Microseconds best = Microseconds::max();
  for (int attempt = 0; attempt < 9; ++attempt) {
    evictor.evict();
    best = std::min(best, fence.time(work, {.head_start = true}));
  }
  return best;
}

std::size_t bytes_except(const Plan& plan, Role role) {
  std::size_t bytes = 0;
  for (const Buffer& buffer : plan.buffers) bytes += buffer.role == role ? 0 : buffer.bytes;
  return bytes;
}

std::size_t probe_bytes_for(const DeviceFacts& facts) {
  const device::TimingSettings settings = device::timing_settings();
  const std::size_t bytes = std::min(settings.probe_bytes, count_of(facts.memory) / 8);
  return settings.probe_cache_turns == 0 ? bytes
                                         : std::min(bytes, settings.probe_cache_turns * count_of(facts.cache));
}

}  // namespace

Floor::Floor(const DeviceFacts& facts, const CacheEvictor& evictor)
    : evictor_(evictor),
      cache_(facts.cache),
      probe_bytes_(probe_bytes_for(facts)),
      device_key_(sha256_of_parts({facts.name, facts.identity, std::to_string(probe_bytes_)})) {
  measure_again();
}

double Floor::usual(const std::string& name, double measured_rate) const {
  return usual_rate(layout::cache() / "rates" / (device_key_ + "-" + name), measured_rate);
}

void Floor::measure_again() {
  launch_ = std::min(launch_, best_time(evictor_, [] { device::plain_read(nullptr, 0); }));
  const device::Mapping junk = make_junk(probe_bytes_);
  std::byte* memory = junk.memory.get();
  const auto rate_of = [&](const std::function<void()>& work) {
    return static_cast<double>(junk.size) / (best_time(evictor_, work) - launch_).count();
  };
  const double read = rate_of([&] { device::plain_read(memory, junk.size); });
  const double copy = rate_of([&] { device::plain_copy(memory, memory + junk.size / 2, junk.size / 2); });
  read_rate_ = std::max(read_rate_, usual("read", read));
  moving_rate_ = std::max({moving_rate_, read_rate_, usual("copy", copy)});
  for (auto& [arithmetic, rate] : rates_) rate = std::max(rate, best_arithmetic_rate(arithmetic));
}

// For a few bytes, the difference from an empty launch would be mostly noise.
double Floor::read_rate(std::size_t bytes) const {
  const device::Mapping junk = make_junk(bytes);
  const Microseconds time = best_time(evictor_, [&] { device::plain_read(junk.memory.get(), junk.size); });
  return static_cast<double>(junk.size) / std::max(time - launch_, time / 4).count();
}

double Floor::arithmetic_rate(Arithmetic arithmetic, bool matrix_units) const {
  const double operations = device::peak_work(arithmetic, matrix_units);
  return operations == 0
             ? 0
             : operations /
                   (best_time(evictor_, [&] { device::peak_work(arithmetic, matrix_units); }) - launch_).count();
}

// Six products of 16-bit parts make one of floats, at full accuracy.
double Floor::best_arithmetic_rate(Arithmetic arithmetic) const {
  const double best = std::max({arithmetic_rate(arithmetic, false), arithmetic_rate(arithmetic, true),
                                arithmetic == Arithmetic::f32 ? arithmetic_rate(Arithmetic::f16, true) / 6 : 0});
  return usual("arithmetic" + std::to_string(static_cast<int>(arithmetic)), best);
}

// Of an operator that need not read its inputs, it is not known what it must write either.
Microseconds Floor::bound_of(const Plan& plan) {
  if (plan.unread_bytes > 0 && plan.unread_bytes == bytes_except(plan, Role::output)) return least_launch();
  return device::reaches_peak(plan.arithmetic) ? of(plan) : least_launch() + moving(plan);
}

Microseconds Floor::least_launch() const {
  return std::min(launch_, device::timing_settings().launch_in_bare_call);
}

// What fits in the cache need not reach memory before the clock stops.
std::size_t Floor::bytes_moved(const Plan& plan) const {
  const std::size_t written = bytes_except(plan, Role::input) - plan.unwritten_bytes;
  return bytes_except(plan, Role::output) - plan.unread_bytes + written - std::min(written, count_of(cache_));
}

Microseconds Floor::moving(const Plan& plan) const {
  const auto read = static_cast<double>(bytes_except(plan, Role::output) - plan.unread_bytes);
  return device::timing_settings().floor_share *
         Microseconds{std::max(read / read_rate_, static_cast<double>(bytes_moved(plan)) / moving_rate_)};
}

// No device takes longer over one operation than over one byte, so such a case needs no rate measured.
Microseconds Floor::computing(const Plan& plan) {
  if (plan.operations <= bytes_moved(plan)) return {};
  const auto [rate, is_new] = rates_.try_emplace(plan.arithmetic);
  if (is_new) rate->second = best_arithmetic_rate(plan.arithmetic);
  return device::timing_settings().floor_share * Microseconds{static_cast<double>(plan.operations) / rate->second};
}

}  // namespace opjudge
