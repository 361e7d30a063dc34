// An entry's overall verdict, and entries as documents.
#include "scoring/entry/entry.hpp"

#include <algorithm>

#include "base/own_yaml.hpp"
#include "base/serialize.hpp"

namespace opjudge {

// These overload the generic functions of base/serialize.hpp. A case's parameters are the keys before `dataset`.
static void write_fields(Document& document, const Case& subject) {
  for (const Parameter& parameter : subject.parameters)
    document[parameter.name] = parameter.word.empty() ? Document(parameter.value) : Document(parameter.word);
  document["dataset"] = subject.dataset;
}

static void read_fields(const YamlNode& node, Case& subject) {
  subject.dataset = node.at("dataset").scalar();
  subject.parameters.reserve(static_cast<std::size_t>(node.find("dataset") - node.entries().data()));
  for (const YamlNode& field : node.entries()) {
    if (field.key == "dataset") break;
    subject.parameters.push_back(field.quoted ? Parameter{field.key, 0, field.scalar()}
                                              : Parameter{field.key, field.parse(parse_count), ""});
  }
}

namespace {

constexpr YamlBounds entry_bounds{.bytes = std::size_t{16} << 20U, .depth = 8, .nodes = 2'000'000};

// The first release said these things only in the words of a reason.
void upgrade_first_release(VariantResult& variant) {
  Status& status = variant.status;
  variant.left_out = status.reason == "It was left out by --variant.";
  for (const std::string_view lead : {"could not be loaded: ", "threw an exception: ", "an allocation failed: "}) {
    const std::size_t place = status.reason.find(lead);
    if (place != std::string::npos && status.reason.size() - place - lead.size() > status.quoted.size())
      status.quoted = status.reason.substr(place + lead.size());
  }
}

}  // namespace

const VariantResult* Entry::find(std::string_view variant) const {
  const auto found = std::ranges::find(variants, variant, &VariantResult::variant);
  return found == variants.end() ? nullptr : &*found;
}

bool Entry::has_times() const {
  return std::ranges::any_of(variants, [](const VariantResult& variant) { return !variant.cases.empty(); });
}

Status overall_status(const std::vector<VariantResult>& variants) {
  for (const VariantResult& variant : variants) {
    if (!variant.status.failed()) continue;
    const bool all_alike = std::ranges::all_of(
        variants, [&](const VariantResult& other) { return other.status.reason == variant.status.reason; });
    Status status = variant.status;
    if (!all_alike) status.reason.insert(0, variant.variant + ": ");
    return status;
  }
  for (const Verdict verdict : {Verdict::accepted, Verdict::skipped, Verdict::unsupported}) {
    for (const VariantResult& variant : variants) {
      if (variant.status.verdict == verdict) return variant.status;
    }
  }
  return {Verdict::skipped, "The contest has no variant to judge."};
}

std::string public_reason(const Status& status, const std::string& seed) {
  if (status.verdict == Verdict::compile_error) return "It did not compile.";
  if (status.verdict == Verdict::judge_error) return "The judge failed, and will try again.";
  std::string reason = status.reason;
  if (!status.quoted.empty())
    reason = reason.substr(0, reason.find(status.quoted)) + "(the submission's own message is withheld).";
  return replace_all(replace_all(reason, " (seed " + seed + ")", ""), seed, "SEED");
}

CaseResult median_run(std::vector<CaseResult> runs) {
  std::ranges::sort(runs, {}, &CaseResult::time_us);
  CaseResult middle = runs.at(runs.size() / 2);
  middle.noise = std::max(middle.noise, (runs.back().time_us - runs.front().time_us) / 2 / middle.time_us);
  middle.tolerance_used = std::ranges::max(runs, {}, &CaseResult::tolerance_used).tolerance_used;
  return middle;
}

void add_reference_times(Entry& entry, const Entry& reference, Floors floors) {
  for (VariantResult& variant : entry.variants) {
    const VariantResult* same = reference.find(variant.variant);
    if (same == nullptr) continue;
    for (CaseResult& result : variant.cases) {
      const auto match = std::ranges::find(same->cases, result.subject, &CaseResult::subject);
      if (match == same->cases.end()) continue;
      result.reference_us = match->time_us;
      if (floors == Floors::the_references) result.floor_us = std::min(match->floor_us, result.time_us);
    }
  }
}

Document to_document(const Case& subject) { return document_of(subject); }

Document to_document(const Entry& entry) {
  Document document{{"format", 1}};
  write_fields(document, entry);
  return document;
}

std::string to_yaml(const Entry& entry) { return to_yaml(to_document(entry)); }

Entry parse_entry(std::string_view bytes, const fs::path& name) {
  const YamlNode root = parse_own_yaml(bytes, name, entry_bounds);
  if (const YamlNode& format = root.at("format"); format.scalar() != "1")
    format.fail("this entry has format " + format.text + ", and this opjudge reads format 1");
  Entry entry;
  read_fields(root, entry);
  if (!entry.source.digest.empty()) root.at("fingerprint");
  if (entry.submitted_at.empty()) std::ranges::for_each(entry.variants, upgrade_first_release);
  return entry;
}

Entry read_entry(const fs::path& path) { return parse_entry(read_file(path, entry_bounds.bytes), path); }

}  // namespace opjudge
