// The results of earlier requests, kept in the cache by content and rules.
#include "harness/intake/remembered_results.hpp"

#include "base/sha256.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

fs::path remembered_file(const std::string& key, const char* extension) {
  return layout::cache() / "results" / (key + extension);
}

}  // namespace

std::string result_key(const Submission& submission, const Rules& rules, const Device& device,
                       bool with_reference) {
  Strings variants = rules.of_operator->variants;
  std::erase_if(variants, [&](const std::string& variant) { return !rules.options.wants(variant); });
  return sha256_of_parts({OPJUDGE_VERSION, RulesHashes(rules, device).fingerprint(submission.record),
                          submission.sources.refusal, device.backend().name, device.model(), device.facts().driver,
                          join(variants), rules.options.seed, with_reference ? "with the reference" : ""});
}

std::optional<RememberedResult> recall_result(const std::string& key) {
  const fs::path file = remembered_file(key, ".yaml");
  std::error_code absent;
  fs::last_write_time(file, fs::file_time_type::clock::now(), absent);  // the cache keeps what was used last
  try {
    if (!absent) return RememberedResult{read_entry(file), read_if_present(remembered_file(key, ".log"))};
  } catch (const InputError&) {
    fs::remove(file, absent);
  }
  return std::nullopt;
}

void remember_result(const std::string& key, const RememberedResult& result) {
  const bool judge_failed = std::ranges::any_of(result.entry.variants, [](const VariantResult& variant) {
    return variant.status.verdict == Verdict::judge_error;
  });
  if (judge_failed || !is_result(result.entry.status.verdict)) return;
  const fs::path log = remembered_file(key, ".log");
  result.log.empty() ? static_cast<void>(fs::remove(log)) : write_atomically(log, result.log);
  write_atomically(remembered_file(key, ".yaml"), to_yaml(result.entry));
}

RememberedResult result_for(const SubmissionRecord& submission, RememberedResult result) {
  Entry& entry = result.entry;
  const auto rename = [&](std::string& text) {
    text = replace_all(std::move(text), entry.source.file, submission.source.file);
  };
  rename(result.log);
  rename(entry.status.reason);
  rename(entry.status.quoted);
  for (VariantResult& variant : entry.variants) rename(variant.status.reason), rename(variant.status.quoted);
  entry.team = submission.team;
  entry.source = submission.source;
  return result;
}

}  // namespace opjudge
