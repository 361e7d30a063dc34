// The results of earlier requests, kept in the cache by content and rules.
#include "harness/intake/remembered_results.hpp"

#include "base/sha256.hpp"
#include "harness/judge/doubts.hpp"
#include "harness/languages/cache.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

fs::path remembered_file(const std::string& key, const char* extension) {
  return layout::cache() / "results" / (key + extension);
}

// A busy host makes anything slow, and one that lacks memory kills.
bool may_be_the_machines(const VariantResult& variant) {
  const auto& [verdict, reason, quoted] = variant.status;
  if (verdict == Verdict::judge_error || verdict == Verdict::time_limit) return true;
  if (verdict == Verdict::memory_limit) return !contains(reason, "of host memory");
  const bool ran_out_of_time = verdict == Verdict::compile_error && contains(reason, "within the limit of");
  return ran_out_of_time || contains(reason, "SIGKILL") || has_doubtful_times(variant);
}

// Where it stands by itself, and not inside a longer name.
std::string with_file_renamed(const std::string& text, const std::string& from, const std::string& to) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  std::string renamed;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + from.size())) {
    if (is_in_name(at - 1) || is_in_name(at + from.size())) continue;
    renamed.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  return renamed.append(text, done);
}

}  // namespace

std::string result_key(const Submission& submission, const Rules& rules, const Device& device,
                       bool with_reference) {
  Strings variants = rules.of_operator->variants;
  std::erase_if(variants, [&](const std::string& variant) { return !rules.options.wants(variant); });
  return sha256_of_parts({OPJUDGE_VERSION, RulesHashes(rules, device).fingerprint(submission.record),
                          submission.sources.refusal, device.backend().name, device.model(), device.facts().driver,
                          join(variants), rules.options.seed, with_reference ? "with the reference" : "",
                          rules.options.lacks_gpu ? "for want of a GPU" : ""});
}

std::optional<RememberedResult> recall_result(const std::string& key, const Submission& submission) {
  const fs::path file = remembered_file(key, ".yaml");
  if (!cache::mark_as_used(file)) return std::nullopt;
  try {
    RememberedResult result{read_entry(file), read_if_present(remembered_file(key, ".log"))};
    const bool name_may_matter = submission.language().is_for_scripts_too() && !result.entry.status.accepted();
    if (name_may_matter && result.entry.source.file != submission.record.source.file) return std::nullopt;
    return result;
  } catch (const InputError&) {
    std::error_code absent;
    fs::remove(file, absent);
    return std::nullopt;
  }
}

void remember_result(const std::string& key, const RememberedResult& result) {
  if (!is_result(result.entry.status.verdict) || std::ranges::any_of(result.entry.variants, may_be_the_machines))
    return;
  const fs::path log = remembered_file(key, ".log");
  if (result.log.empty()) {
    fs::remove(log);
  } else {
    write_atomically(log, result.log);
  }
  write_atomically(remembered_file(key, ".yaml"), to_yaml(result.entry));
}

RememberedResult result_for(const SubmissionRecord& submission, RememberedResult result) {
  Entry& entry = result.entry;
  const auto rename = [&](std::string& text) {
    text = with_file_renamed(text, entry.source.file, submission.source.file);
  };
  rename(result.log);
  rename(entry.status.reason);
  rename(entry.status.quoted);
  for (VariantResult& variant : entry.variants) {
    rename(variant.status.reason);
    rename(variant.status.quoted);
  }
  entry.team = submission.team;
  entry.source = submission.source;
  return result;
}

}  // namespace opjudge
