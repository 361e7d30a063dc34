// Reads an operator's `drawn` key.
#include "harness/tasks/draw_plan.hpp"

#include <fmt/format.h>

#include "base/quantity.hpp"
#include "harness/backends/backend.hpp"
#include "harness/tasks/cases.hpp"

namespace opjudge {
namespace {

bool read_truth_value(const YamlNode& node) { return node.choice("truth value", {"true", "false"}) == "true"; }

// "1..2^16", or one size.
SizeRange parse_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  const std::int64_t least = parse_count(text.substr(0, dots));
  const SizeRange range{least, dots == text.npos ? least : parse_count(text.substr(dots + 2))};
  if (range.least < 1 || range.most < range.least)
    throw InputError(fmt::format("'{}' is not a range of sizes such as 1..2^16", shorten(text, 40)));
  return range;
}

std::map<std::string, SizeRange> read_sizes(const YamlNode& map, const Operator& op) {
  Strings names;
  for (const ParameterSpec& spec : op.parameters) {
    if (spec.choices.empty()) names.push_back(spec.name);
  }
  map.allow_keys(names);
  std::map<std::string, SizeRange> sizes;
  for (const ParameterSpec& spec : op.parameters) {
    const YamlNode* node = map.find(spec.name);
    if (node == nullptr) continue;
    const SizeRange range = sizes[spec.name] = node->parse(parse_range);
    const std::int64_t most = std::min(range.most, spec.greatest);
    if (most - most % spec.multiple_of < std::max(range.least, spec.at_least))
      node->fail(fmt::format("this range has no value that the parameter {} allows", spec.name));
  }
  return sizes;
}

DrawRow read_draw_row(const YamlNode& node, const Operator& op, const Strings& datasets) {
  node.allow_keys({"count", "sizes", "product", "multiple_of", "remainder", "but_one", "every_order", "dataset",
                   "backends", "variants"});
  DrawRow row{.count = static_cast<std::size_t>(node.at("count").parse(parse_count))};
  if (row.count < 1 || row.count > most_cases)
    node.at("count").fail(fmt::format("'count' must be 1 to {}", most_cases));
  if (const YamlNode* sizes = node.find("sizes")) row.sizes = read_sizes(*sizes, op);
  if (const YamlNode* product = node.find("product")) row.product = product->parse(parse_range);
  if (const YamlNode* unit = node.find("multiple_of")) row.multiple_of = read_size_bound(*unit);
  if (const YamlNode* remainder = node.find("remainder")) {
    row.remainder = remainder->parse(parse_count);
    if (row.remainder >= row.multiple_of) remainder->fail("'remainder' must be under the row's 'multiple_of'");
  }
  if (const YamlNode* flag = node.find("but_one")) row.but_one = read_truth_value(*flag);
  if (const YamlNode* flag = node.find("every_order")) row.every_order = read_truth_value(*flag);
  if (const YamlNode* names = node.find("dataset")) row.datasets = names->choices("dataset", datasets);
  if (const YamlNode* names = node.find("backends")) row.backends = names->choices("back end", backend_names());
  if (const YamlNode* names = node.find("variants")) row.variants = names->choices("variant", op.variants);
  return row;
}

}  // namespace

std::optional<DrawPlan> read_draw_plan(const YamlNode& node, const Operator& op) {
  DrawPlan plan;
  if (node.kind != YamlNode::Kind::map) return read_truth_value(node) ? std::optional(plan) : std::nullopt;
  node.allow_keys({"datasets", "at_ranked_sizes", "at_remainders", "cases"});
  Strings known = op.all_datasets();
  Strings own;
  if (const YamlNode* datasets = node.find("datasets")) {
    for (const YamlNode& entry : datasets->entries()) {
      if (!is_identifier(entry.key) || contains(known, entry.key))
        entry.fail(
            fmt::format("'{}' must be a new name of letters, digits and underscores", shorten(entry.key, 40)));
      plan.datasets[entry.key] = entry.choice("dataset", known);
      own.push_back(entry.key);
    }
  }
  if (const YamlNode* decoys = node.find("at_ranked_sizes")) plan.at_ranked_sizes = decoys->choices("dataset", own);
  known.insert(known.end(), own.begin(), own.end());
  if (const YamlNode* names = node.find("at_remainders")) plan.at_remainders = names->choices("dataset", known);
  if (const YamlNode* rows = node.find("cases")) {
    for (const YamlNode* row : rows->items()) plan.rows.push_back(read_draw_row(*row, op, known));
  }
  return plan;
}

std::string describe_draws(const Operator& op) {
  if (!op.draw_plan) return "";
  const DrawPlan& plan = *op.draw_plan;
  std::string text = " drawn " + join(plan.at_ranked_sizes);
  if (!plan.at_remainders.empty()) text += " remainders " + join(plan.at_remainders);
  for (const ParameterSpec& spec : op.parameters)
    text += fmt::format(" {}..{},{}/{}", spec.at_least, spec.greatest, spec.at_most, spec.multiple_of);
  for (const auto& [name, enabler] : plan.datasets) text += fmt::format(" {}:{}", name, enabler);
  for (const DrawRow& row : plan.rows) {
    text += fmt::format("\n{} {}..{} {}+{} {} {} [{}] [{}] [{}]", row.count, row.product.least, row.product.most,
                        row.multiple_of, row.remainder, row.but_one, row.every_order, join(row.datasets),
                        join(row.backends), join(row.variants));
    for (const auto& [name, range] : row.sizes) text += fmt::format(" {}={}..{}", name, range.least, range.most);
  }
  return text;
}

}  // namespace opjudge
