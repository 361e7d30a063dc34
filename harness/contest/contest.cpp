// Reads contest files, of which the suites are three.
#include "harness/contest/contest.hpp"

#include <fmt/format.h>

#include "base/sha256.hpp"
#include "harness/layout.hpp"

namespace opjudge {
namespace {

std::vector<ListedCase> suite_cases(const Operator& op, const std::string& suite, const Strings& datasets) {
  if (!op.built_in) {
    const bool by_suite =
        op.cases.kind == YamlNode::Kind::map && op.cases.find(op.parameters.front().name) == nullptr;
    if (by_suite) op.cases.allow_keys(suite_names);
    return read_cases(by_suite ? op.cases.at(suite) : op.cases, op, {datasets.front()});
  }
  const YamlNode file = load_yaml(layout::share() / "suites" / (suite + ".yaml"));
  return read_cases(file.at("operators").at(op.name).at("cases"), op, {datasets.front()});
}

Event plain_event(const Operator& op, const std::string& suite, const Strings& datasets) {
  Event event{.op = &op, .variants = op.variants, .datasets = datasets, .tolerance = op.tolerance};
  event.ranked = suite_cases(op, suite, datasets);
  event.unranked = read_cases(op.unranked, op, datasets);
  std::erase_if(event.unranked,
                [&](const ListedCase& listed) { return !contains(datasets, listed.subject.dataset); });
  return event;
}

double parse_tolerance(std::string_view text) {
  text = trim(text);
  return text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1)) / 100 : parse_number(text);
}

// The chosen names in the order of `known`, so that the order in a file changes nothing.
Strings read_subset(const YamlNode& node, const char* what, const Strings& known) {
  const Strings chosen = node.choices(what, known);
  if (chosen.empty()) node.fail(fmt::format("'{}' must name at least one {}", node.key, what));
  Strings subset = known;
  std::erase_if(subset, [&](const std::string& name) { return !contains(chosen, name); });
  return subset;
}

void read_tolerance(const YamlNode& node, Event& event) {
  Strings keys;
  for (const auto& [key, value] : event.tolerance) keys.push_back(key);
  if (keys.empty()) node.fail(event.op->name + " is exact, and has no tolerance to set");
  node.allow_keys(keys);
  for (const YamlNode& entry : node.entries()) event.tolerance[entry.key] = entry.parse(parse_tolerance);
}

Event read_event(const YamlNode& node, const Operator& op, const std::string& suite, bool keep_cases) {
  node.allow_keys({"weight", "variants", "cases", "datasets", "tolerance", "forbid"});
  const YamlNode* datasets = node.find("datasets");
  Event event = plain_event(
      op, suite, datasets != nullptr ? read_subset(*datasets, "dataset", op.all_datasets()) : op.datasets);
  if (const YamlNode* weight = node.find("weight")) event.weight = weight->parse(parse_number);
  if (const YamlNode* variants = node.find("variants"))
    event.variants = read_subset(*variants, "variant", op.variants);
  if (const YamlNode* cases = node.find("cases")) {
    DataFiles data_files;
    std::vector<ListedCase> own = read_cases(*cases, op, {event.datasets.front()}, &data_files);
    if (keep_cases) std::tie(event.ranked, event.data_files) = std::pair(std::move(own), std::move(data_files));
  }
  if (const YamlNode* forbid = node.find("forbid"))
    event.forbidden = forbid->choices("library", forbiddable_libraries);
  if (const YamlNode* tolerance = node.find("tolerance")) read_tolerance(*tolerance, event);
  return event;
}

Limits read_limits(const YamlNode& node) {
  node.allow_keys({"call_time", "variant_time", "compile_time", "memory", "compile_memory", "device_memory",
                   "scratch", "threads", "output", "source_size"});
  Limits limits;
  const auto read = [&](const char* key, auto& field, auto parser) {
    if (const YamlNode* value = node.find(key)) field = value->parse(parser);
  };
  read("call_time", limits.call_time, parse_duration);
  read("variant_time", limits.variant_time, parse_duration);
  read("compile_time", limits.compile_time, parse_duration);
  if (const YamlNode* memory = node.find("memory")) limits.set_memory(memory->parse(parse_memory_limit));
  read("compile_memory", limits.compile_memory, parse_memory_limit);
  read("device_memory", limits.device_memory, parse_memory_limit);
  read("scratch", limits.scratch, parse_memory_limit);
  read("threads", limits.threads, parse_count);
  if (limits.threads < 1) node.at("threads").fail("'threads' must be at least 1");
  read("output", limits.output, parse_bytes);
  read("source_size", limits.source_size, parse_bytes);
  return limits;
}

void read_teams(const YamlNode& root, Contest& contest) {
  if (const YamlNode* teams = root.find("teams")) {
    for (const YamlNode& team : teams->entries()) {
      Strings& authors = contest.authors[printable(team.key)];
      for (const std::string& author : team.scalars()) authors.push_back(lowercase(author));
    }
  }
  if (const YamlNode* disqualified = root.find("disqualified")) {
    for (const YamlNode& team : disqualified->entries()) {
      if (team.kind != YamlNode::Kind::scalar || trim(team.text).empty())
        team.fail("give the reason, as in 'team: copied another entry'");
      contest.disqualified[printable(team.key)] = printable(trim(team.text));
    }
  }
}

// `operators` is a map of names to rules, or only the names.
std::vector<Event> read_events(const YamlNode& operators, const Catalogue& catalogue, const std::string& suite,
                               bool keep_cases) {
  std::vector<Event> events;
  if (operators.kind != YamlNode::Kind::map) {
    for (const std::string& name : operators.choices("operator", catalogue.names())) {
      events.push_back(plain_event(catalogue.at(name), suite, catalogue.at(name).datasets));
    }
  } else {
    for (const YamlNode& node : operators.entries()) {
      const Operator* op = catalogue.find(node.key);
      if (op == nullptr) node.fail(unknown_name("operator", node.key, catalogue.names()));
      events.push_back(read_event(node, *op, suite, keep_cases));
    }
  }
  if (events.empty()) operators.fail("'operators' lists none, so there is nothing to judge");
  return events;
}

}  // namespace

std::string parse_architecture(std::string_view text) {
  const std::string name = lowercase(trim(text));
  const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos;
  if (!plain || !(name.starts_with("sm_") || name.starts_with("gfx")))
    throw InputError("'arch' must be like sm_90a or gfx90a");
  return name;
}

Bytes parse_memory_limit(std::string_view text) {
  const Bytes bytes = parse_bytes(text);
  if (bytes < mebibytes(1)) throw InputError(fmt::format("'{}' is under 1 MiB; give a unit, as in 16Gi", text));
  return bytes;
}

const Event* Contest::find(std::string_view operator_name) const {
  const auto found =
      std::ranges::find_if(events, [&](const Event& event) { return event.op->name == operator_name; });
  return found == events.end() ? nullptr : &*found;
}

Strings Contest::forbidden_to(const std::string& team, const Event& event) const {
  return competes(team, ranking_rules()) ? event.forbidden : Strings{};
}

RankingRules Contest::ranking_rules() const {
  RankingRules rules{points, guests, {}, disqualified};
  for (const Event& event : events) rules.operators[event.op->name] = {event.weight, event.variants.size()};
  return rules;
}

Contest suite_contest(const Catalogue& catalogue, const std::string& suite) {
  Contest contest{.name = suite, .suite = suite};
  for (const Operator& op : catalogue.all()) contest.events.push_back(plain_event(op, suite, op.datasets));
  return contest;
}

Contest load_contest(Catalogue& catalogue, const fs::path& file, const std::string& suite, const fs::path& copy) {
  const std::string text = read_file(copy.empty() ? file : copy, YamlBounds{}.bytes);
  const YamlNode root = parse_yaml(text, file);
  check_format(root);
  root.allow_keys({"format", "name", "extends", "backends", "arch", "points", "guests", "limits", "operator_dirs",
                   "operators", "keep", "teams", "disqualified"});
  if (const YamlNode* folders = root.find("operator_dirs")) {
    for (const YamlNode* item : folders->items())
      item->parse([&](const std::string& path) { catalogue.add(file.parent_path() / path); });
  }
  const YamlNode* extends = root.find("extends");
  const std::string base = extends != nullptr ? extends->choice("suite", suite_names) : "contest";

  Contest contest{
      .name = printable(decode(file.stem().string())), .suite = suite, .file = fs::absolute(file), .text = text};
  if (const YamlNode* name = root.find("name")) contest.name = printable(name->scalar());
  if (const YamlNode* backends = root.find("backends"))
    contest.backends = read_subset(*backends, "back end", backend_names);
  if (const YamlNode* architecture = root.find("arch"))
    contest.architecture = architecture->parse(parse_architecture);
  if (const YamlNode* points = root.find("points"))
    contest.points = points_named(points->choice("kind of points", points_names));
  if (const YamlNode* guests = root.find("guests")) contest.guests = guests->scalars();
  if (const YamlNode* limits = root.find("limits")) contest.limits = read_limits(*limits);
  if (const YamlNode* keep = root.find("keep"))
    contest.keep_best = keep->choice("way of keeping", {"latest", "best"}) == "best";
  read_teams(root, contest);
  contest.events = read_events(root.at("operators"), catalogue, suite.empty() ? base : suite, suite.empty());
  return contest;
}

std::string rules_hash(const Event& event, const std::string& backend, const std::string& method) {
  Strings parts{method, event.op->name, event.op->digest, join(event.datasets)};
  for (const auto& [key, value] : event.tolerance) parts.push_back(fmt::format("{} {}", key, value));
  for (const std::string& library : forbiddable_libraries) {
    if (contains(event.forbidden, library)) parts.push_back("forbid " + library);
  }
  for (const auto& [name, file] : event.data_files) parts.push_back(file.digest);
  for (const std::string& variant : event.variants) {
    for (const auto* cases : {&event.ranked, &event.unranked}) {
      parts.push_back(variant);
      for (const Case& subject : cases_for(*cases, backend, variant)) parts.push_back(subject.label());
    }
  }
  return sha256_of_parts(parts).substr(0, 16);
}

}  // namespace opjudge
