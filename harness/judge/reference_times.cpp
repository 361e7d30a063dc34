// The reference's times for a contestant's own runs.
#include "harness/judge/reference_times.hpp"

#include "base/file_lock.hpp"
#include "base/sha256.hpp"
#include "harness/judge/doubts.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

Rules timing_only(const Rules& rules) {
  return {rules.contest,
          rules.of_operator,
          {.mode = Mode::performance,
           .direct = rules.options.direct,
           .shares_device = rules.options.shares_device,
           .only_variants = rules.options.only_variants}};
}

fs::path file_of_reference(const Rules& rules, const Device& device) {
  const SubmissionRecord reference = reference_submission(rules.op(), device).record;
  const std::string key =
      sha256_of_parts({device.facts().name, device.facts().identity, device.facts().driver,
                       RulesHashes(rules, device).fingerprint(reference), join(rules.options.only_variants)});
  return layout::cache() / "reference" / (key + ".yaml");
}

bool is_doubtful(const Entry& entry) { return std::ranges::any_of(entry.variants, has_doubtful_times); }

// Doubtful times serve only until the machine is seen to be quiet. Before that, new ones would be no better.
Entry recent_reference(const Rules& rules, Device& device, bool is_quiet, Observer& observer) {
  const fs::path file = file_of_reference(rules, device);
  fs::create_directories(file.parent_path());
  const Descriptor turn =
      lock_file(fs::path(file).replace_extension(".lock"));  // so that one judging measures it for all
  if (is_newer_than(file, std::chrono::hours(24))) {
    try {
      if (Entry kept = read_entry(file); !is_quiet || !is_doubtful(kept)) return kept;
    } catch (const InputError&) {
      fs::remove(file);
    }
  }
  Entry entry = judge(reference_submission(rules.op(), device), rules, device, observer).entry;
  if (entry.status.accepted()) write_atomically(file, to_yaml(entry));
  return entry;
}

}  // namespace

void add_recent_reference_times(Entry& entry, const Rules& rules, Device& device, Observer& observer) {
  if (!entry.has_times() || (rules.options.direct && !device.parts_of(rules.op()).reference)) return;
  ProgressObserver part(
      [&](double fraction, const std::string& doing) { observer.progress(fraction, "the reference, " + doing); });
  const Entry reference = recent_reference(timing_only(rules), device, !is_doubtful(entry), part);
  add_reference_times(entry, reference, Floors::its_own);
  for (VariantResult& variant : entry.variants) {
    const VariantResult* same = reference.find(variant.variant);
    if (!variant.cases.empty() && same != nullptr && has_doubtful_times(*same))
      variant.doubts.emplace_back(reference_was_doubted);
  }
  if (!reference.status.accepted())
    entry.warnings.push_back("There is no speed-up, since the reference could not be timed: " +
                             reference.status.reason);
}

}  // namespace opjudge
