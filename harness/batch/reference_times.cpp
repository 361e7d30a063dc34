// The default implementation's times for a contestant's own runs.
#include "harness/batch/reference_times.hpp"

#include "base/sha256.hpp"
#include "harness/layout.hpp"
#include "scoring/store.hpp"

namespace opjudge {

Entry recent_reference(Judge& judge, const Event& event, const Contest& contest, const JudgeSettings& settings,
                       const ProgressListener& listener) {
  const JudgeSettings timing_only{.mode = Mode::performance,
                                  .direct = settings.direct,

                                  .only_variants = settings.only_variants};
  const std::string key =
      sha256_of_parts({judge.facts().name, judge.facts().identity, judge.rules(event, timing_only),
                       join(settings.only_variants), read_if_present(judge.parts_of(*event.op).reference)});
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
  Entry entry = judge.judge_reference(event, contest, timing_only, listener).entry;
  if (entry.ruling.accepted()) write_entry(file, entry);
  return entry;
}

}  // namespace opjudge
