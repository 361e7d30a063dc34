// Tests an operator's own check with spoiled outputs, variant by variant.
#include "harness/inspect/audit.hpp"

#include "harness/judge/seed.hpp"

namespace opjudge {

bool AuditReport::sound() const {
  return std::ranges::all_of(variants, [](const AuditedVariant& audited) {
    return audited.result.refused_right_answer.empty() &&
           std::ranges::all_of(audited.result.rows, [](const AuditRow& row) { return row.let_through == 0; });
  });
}

AuditReport audit(const Rules& rules, LocalDevice& device, Observer& observer) {
  AuditReport report{rules.options.seed.empty() ? fresh_seed() : rules.options.seed};
  Strings variants = rules.of_operator->variants;
  std::erase_if(variants, [&](const std::string& variant) { return !rules.options.wants(variant); });
  for (const std::string& variant : variants) {
    observer.progress(static_cast<double>(report.variants.size()) / static_cast<double>(variants.size()), variant);
    const Job job = job_with_cases(rules, variant, report.seed, device);
    auto result = device.referee().request<AuditResult>(AuditJob{job}, job);
    if (result.cases == 0) throw Unavailable("the variant " + variant + " has no case that fits this device");
    report.variants.push_back({variant, std::move(result)});
  }
  return report;
}

}  // namespace opjudge
