// What all languages' programs have in common.
#include "harness/languages/language.hpp"

namespace opjudge {

Program Program::alike(const Strings& variants, const BuiltVariant& built) {
  Program program;
  for (const std::string& name : variants) program.variants[name] = built;
  return program;
}

bool Program::can_run() const {
  return std::ranges::any_of(variants, [](const auto& variant) { return variant.second.status.accepted(); });
}

Status Program::status(const Strings& order_of_variants) const {
  std::vector<VariantResult> results;
  results.reserve(order_of_variants.size());
  for (const std::string& name : order_of_variants) results.push_back({name, variants.at(name).status});
  return overall_status(results);
}

}  // namespace opjudge
