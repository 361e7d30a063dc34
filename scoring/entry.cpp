// The record of one team's file, judged on one device.
#include "scoring/entry.hpp"

#include <nlohmann/json.hpp>

namespace opjudge {
namespace {

Document to_document(const CaseResult& result) {
  Document document = to_document(result.subject);
  document["time_us"] = rounded(result.time_us);
  document["reference_us"] = result.reference_us > 0 ? Document(rounded(result.reference_us)) : Document();
  document["floor_us"] = rounded(result.floor_us);
  document["throughput"] = rounded(result.throughput);
  document["samples"] = result.samples;
  document["noise"] = std::round(result.noise * 1e5) / 1e5;
  if (result.tolerance_used > 0) document["tolerance_used"] = rounded(result.tolerance_used);
  if (result.second_clock_us > 0) document["second_clock_us"] = rounded(result.second_clock_us);
  return document;
}

Document to_document(const VariantResult& variant) {
  Document document{{"variant", variant.variant},
                    {"verdict", name_of(variant.ruling.verdict)},
                    {"reason", variant.ruling.reason},
                    {"cases", Document::array()}};
  for (const CaseResult& result : variant.cases) document["cases"].push_back(to_document(result));
  if (!variant.skipped_cases.empty()) document["skipped_cases"] = variant.skipped_cases;
  if (!variant.failed_case.empty()) document["failed_case"] = variant.failed_case;
  return document;
}

}  // namespace

const VariantResult* Entry::find(std::string_view variant) const {
  const auto found = std::ranges::find(variants, variant, &VariantResult::variant);
  return found == variants.end() ? nullptr : &*found;
}

Ruling overall_ruling(const std::vector<VariantResult>& variants) {
  for (const VariantResult& variant : variants) {
    if (!variant.ruling.failed()) continue;
    const bool all_alike = std::ranges::all_of(
        variants, [&](const VariantResult& other) { return other.ruling.reason == variant.ruling.reason; });
    return {variant.ruling.verdict, (all_alike ? "" : variant.variant + ": ") + variant.ruling.reason};
  }
  for (const Verdict verdict : {Verdict::accepted, Verdict::skipped, Verdict::unsupported}) {
    for (const VariantResult& variant : variants) {
      if (variant.ruling.verdict == verdict) return variant.ruling;
    }
  }
  return {Verdict::skipped, "The contest has no variant to judge."};
}

void add_reference_times(Entry& entry, const Entry& reference) {
  for (VariantResult& variant : entry.variants) {
    const VariantResult* same = reference.find(variant.variant);
    if (same == nullptr) continue;
    for (CaseResult& result : variant.cases) {
      const auto match = std::ranges::find(same->cases, result.subject, &CaseResult::subject);
      if (match != same->cases.end()) result.reference_us = match->time_us;
    }
  }
}

Document to_document(const Case& subject) {
  Document document = Document::object();
  for (const Parameter& parameter : subject.parameters) {
    document[parameter.name] = parameter.word.empty() ? Document(parameter.value) : Document(parameter.word);
  }
  document["dataset"] = subject.dataset;
  return document;
}

Document to_document(const Entry& entry) {
  Document document{
      {"format", 1},
      {"team", entry.team},
      {"operator", entry.operator_name},
      {"backend", entry.backend},
      {"device", entry.device},
      {"unit", entry.unit},
      {"source", {{"file", entry.file}, {"sha256", entry.sha256}}},
      {"implementation", entry.implementation},
      {"rules", entry.rules},
      {"seed", entry.seed},
      {"timing", entry.timing},
      {"confinement", entry.usage.confinement},
      {"peak_memory", {{"host_bytes", entry.usage.peak_host}, {"device_bytes", entry.usage.peak_device}}},
      {"verdict", name_of(entry.ruling.verdict)},
      {"reason", entry.ruling.reason},
      {"warnings", entry.warnings},
      {"variants", Document::array()}};
  for (const VariantResult& variant : entry.variants) document["variants"].push_back(to_document(variant));
  if (entry.digest.empty()) return document;
  document["source"].update({{"path", entry.path}, {"digest", entry.digest}, {"likeness", entry.likeness}});
  document["marks"] = entry.marks;
  for (const auto& [key, field] : provenance_fields) document["provenance"][key] = entry.provenance.*field;
  document["seconds"] = rounded(entry.seconds);
  if (!entry.also_tried.empty()) document["also_tried"] = entry.also_tried;
  document["fingerprint"] = entry.fingerprint;  // last, so that a file cut short is known to be
  return document;
}

}  // namespace opjudge
