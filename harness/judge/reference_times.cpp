// The default implementation's times for a contestant's own runs.
#include "harness/judge/reference_times.hpp"

#include "base/sha256.hpp"
#include "harness/process/layout.hpp"

namespace opjudge {
namespace {

Entry recent_reference(const Rules& rules, Device& device, Observer& observer) {
  const std::string key = sha256_of_parts({device.facts().name, device.facts().identity,
                                           RulesHashes(rules, device).rules(), join(rules.options.only_variants),
                                           read_if_present(device.parts_of(rules.op()).reference.object)});
  const fs::path file = layout::cache() / "reference" / (key + ".yaml");
  std::error_code absent;
  const fs::file_time_type written = fs::last_write_time(file, absent);
  if (!absent && fs::file_time_type::clock::now() - written < std::chrono::hours(24)) {
    try {
      return read_entry(file);
    } catch (const InputError&) {
      fs::remove(file);
    }
  }
  Entry entry = judge(reference_submission(rules.op(), device), rules, device, observer).entry;
  if (entry.ruling.accepted()) write_atomically(file, to_yaml(entry));
  return entry;
}

}  // namespace

void add_recent_reference_times(Entry& entry, const Rules& rules, Device& device, Observer& observer) {
  if (!entry.has_times()) return;
  const Rules timing_only{
      rules.contest,
      rules.of_operator,
      {.mode = Mode::performance, .direct = rules.options.direct, .only_variants = rules.options.only_variants}};
  ProgressObserver part(
      [&](double fraction, const std::string& doing) { observer.progress(fraction, "the default, " + doing); });
  add_reference_times(entry, recent_reference(timing_only, device, part));
}

}  // namespace opjudge
