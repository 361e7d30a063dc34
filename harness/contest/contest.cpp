// A contest's rules, and their hashes.
#include "harness/contest/contest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/sha256.hpp"

namespace opjudge {
namespace {

std::string hash_of_rules(const OperatorRules& rules, const std::string& backend, const std::string& method,
                          const std::vector<ListedCase>& unranked) {
  Strings parts{method, rules.op->name, rules.op->digest, join(rules.datasets)};
  for (const auto& [key, value] : rules.tolerance) parts.push_back(fmt::format("{} {}", key, value));
  std::ranges::copy(describe_entry_rules(rules.for_entries), std::back_inserter(parts));
  for (const auto& [name, file] : rules.data_files) parts.push_back(file.digest);
  for (const std::string& variant : rules.variants) {
    for (const auto* cases : {&rules.ranked, &unranked}) {
      parts.push_back(variant);
      for (const Case& subject : cases_for(*cases, backend, variant)) parts.push_back(subject.label());
    }
  }
  return sha256_of_parts(parts).substr(0, 16);
}

void add_texts(const YamlNode& node, Strings& texts) {
  texts.insert(texts.end(), {node.key, node.text});
  for (const YamlNode& child : node.children) add_texts(child, texts);
}

// Of the operator's files, and what the contest file says under its name. The top of the file, the suites and
// opjudge's own checks have no part in it.
std::string hash_of_own_rules(OperatorRules rules) {
  for_each_field(rules.for_entries, [&](const auto& field, auto& value) {
    if (!contains(rules.stated_keys, field.key)) value = {};
  });
  Strings parts = rules.languages;
  if (rules.op->built_in) rules.unranked.clear();
  if (!contains(rules.stated_keys, "cases")) {
    rules.ranked.clear();
    if (!rules.op->built_in) add_texts(rules.op->cases, parts);
  }
  for (const Backend& backend : all_backends()) parts.push_back(rules_hash(rules, backend.name, ""));
  return sha256_of_parts(parts).substr(0, 16);
}

std::string text_of_limit(Seconds time) { return fmt::format("{}", time.count()); }
std::string text_of_limit(Bytes size) { return fmt::format("{}", count_of(size)); }
std::string text_of_limit(const auto& value) { return fmt::format("{}", value); }

double product_of_sizes(const Case& subject) {
  double product = 1;
  for (const Parameter& parameter : subject.parameters)
    product *= parameter.word.empty() ? static_cast<double>(parameter.value) : 1;
  return product;
}

}  // namespace

std::string Contest::digest() const {
  if (files.size() == 1) return file().empty() ? "" : sha256_hex(files.front().text);
  Strings parts;
  for (const ContestFile& each : files) parts.insert(parts.end(), {each.path, each.text, each.suite});
  return sha256_of_parts(parts);
}

const OperatorRules* Contest::find(std::string_view operator_name) const {
  const auto found =
      std::ranges::find_if(operators, [&](const OperatorRules& rules) { return rules.op->name == operator_name; });
  return found == operators.end() ? nullptr : &*found;
}

Strings Contest::forbidden_to(const std::string& team, const OperatorRules& rules) const {
  return RankingRules{.guests = guests}.competes(team) ? rules.for_entries.forbidden_names() : Strings{};
}

std::string Contest::describe_own_limits() const {
  Limits own = limits;
  own.confined = true;
  return describe_limits(own);
}

// A built-in operator's own cases and checks change with opjudge, and not with the contest. Each value is two
// hashes with a dash between them. The first is of the operator's own rules, which decide a closed assignment.
CurrentConditions Contest::conditions_of(const OperatorRules& rules) const {
  const Operator& op = *rules.op;
  Strings of_operator;
  for (const Backend& backend : all_backends()) {
    if (!op.built_in) of_operator.push_back(rules_hash(rules, backend.name, op.class_name + describe_draws(op)));
  }
  const std::string own = hash_of_own_rules(rules);
  const auto hash_with = [&](const Strings& parts) {
    return own + "-" + sha256_of_parts({join(of_operator), sha256_of_parts(parts)}).substr(0, 16);
  };
  return {.of_team = hash_with(
              {describe_own_limits(), join(languages_of(rules)), join(rules.for_entries.forbidden_names())}),
          .of_guest = hash_with({describe_own_limits(), join(languages_of(rules)), ""}),
          .of_reference = hash_with({op.reference_digest})};
}

StoredRules Contest::stored_rules() const {
  StoredRules stored{.contest = name,
                     .suite = suite(),
                     .keep = keep,
                     .ranking = {.points = points, .guests = guests, .disqualified = disqualified},
                     .origin = {.contest_file = printable(file().string()),
                                .contest_sha256 = digest(),
                                .copies_sha256 = copies_sha256},
                     .backends = backends,
                     .limits = limits_text(call_time_text(limits), memory_text(limits)),
                     .times = participation.times,
                     .grading = grading,
                     .board = participation.board};
  for (const ContestFile& each : files) {
    if (!each.encoding.empty()) stored.origin.encoding = each.encoding;
  }
  for (const OperatorRules& rules : operators) {
    RankedOperator ranked{rules.op->name, rules.weight, rules.variants.size()};
    ranked.no_floor = !rules.op->has_floor;
    if (const std::optional<Problem>& problem = rules.op->problem) {
      ranked.counts_in_fast_p = problem->counts_in_fast_p;
      ranked.level = problem->level;
      ranked.seconds_by = problem->seconds_by;
    }
    ranked.conditions = conditions_of(rules);
    for (const Backend& backend : all_backends())
      ranked.current.push_back({backend.name, contest_rules_hash(rules, backend.name)});
    stored.ranking.operators.push_back(std::move(ranked));
  }
  return stored;
}

std::string describe_limits(const Limits& limits) {
  // The last two belong to the machine, and count as a part of its compiler.
  const Strings left_out{"output", "hidden_folder", "readable", "environment"};
  Strings values;
  for_each_field(limits, [&](const auto& field, const auto& value) {
    if (!contains(left_out, field.key)) values.push_back(text_of_limit(value));
  });
  return join(values, " ");
}

std::string call_time_text(const Limits& limits) { return fmt::format("{}s", limits.call_time.count()); }
std::string memory_text(const Limits& limits) { return std::to_string(count_of(limits.memory)); }

std::optional<Case> larger_contest_case(const OperatorRules& rules, const std::string& backend) {
  double largest = 0;
  std::optional<Case> larger;
  for (const auto* cases : {&rules.ranked, &rules.replaced}) {
    for (const std::string& variant : rules.variants) {
      for (const Case& subject : cases_for(*cases, backend, variant)) {
        if (product_of_sizes(subject) <= largest) continue;
        largest = product_of_sizes(subject);
        if (cases == &rules.replaced) larger = subject;
      }
    }
  }
  return larger;
}

std::string rules_hash(const OperatorRules& rules, const std::string& backend, const std::string& method) {
  return hash_of_rules(rules, backend, method, rules.unranked);
}

std::string contest_rules_hash(const OperatorRules& rules, const std::string& backend) {
  return hash_of_rules(rules, backend, "", {});
}

}  // namespace opjudge
