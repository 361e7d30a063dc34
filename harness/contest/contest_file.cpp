// Reads contest files, of which the suites are three.
#include "harness/contest/contest_file.hpp"

#include <fmt/format.h>
#include <functional>

#include "harness/contest/grading_keys.hpp"
#include "harness/sandbox/process/layout.hpp"
#include "harness/tasks/problems.hpp"

namespace opjudge {
namespace {

bool has_cases_by_suite(const Operator& op) {
  return !op.built_in && op.cases.kind == YamlNode::Kind::map &&
         op.cases.find(op.parameters.front().name) == nullptr;
}

std::vector<ListedCase> as_listed(const std::vector<Case>& cases) {
  std::vector<ListedCase> listed(cases.size());
  std::ranges::transform(cases, listed.begin(), [](const Case& subject) { return ListedCase{subject}; });
  return listed;
}

std::vector<ListedCase> suite_cases(const Operator& op, const std::string& suite, const Strings& datasets) {
  if (op.problem) return as_listed(ranked_cases_of(*op.problem, suite));
  if (!op.built_in) {
    const bool by_suite = has_cases_by_suite(op);
    if (by_suite) op.cases.allow_keys(suite_names);
    return read_cases(by_suite ? op.cases.at(suite) : op.cases, op, {datasets.front()});
  }
  const YamlNode file = load_yaml(layout::share() / "suites" / (suite + ".yaml"));
  return read_cases(file.at("operators").at(op.name).at("cases"), op, {datasets.front()});
}

void enable_datasets(OperatorRules& rules, const Strings& datasets) {
  rules.datasets = datasets;
  const Operator& op = *rules.op;
  if (op.problem) {
    rules.unranked = as_listed(op.problem->unranked);
  } else {
    rules.unranked = op.unranked.kind == YamlNode::Kind::null ? std::vector<ListedCase>{}
                                                              : read_cases(op.unranked, op, datasets);
  }
  std::erase_if(rules.unranked,
                [&](const ListedCase& listed) { return !contains(datasets, listed.subject.dataset); });
}

void rank_suite(OperatorRules& rules, const std::string& suite) {
  rules.ranked = suite_cases(*rules.op, suite, rules.datasets);
  rules.data_files.clear();
}

// For --suite. The contest's own cases are those that `rules` has, or else those of its base suite.
void replace_ranked_cases(OperatorRules& rules, const std::string& suite, const std::string& base_suite) {
  const Operator& op = *rules.op;
  if (rules.ranked.empty() && (!has_cases_by_suite(op) || op.cases.find(base_suite) != nullptr))
    rank_suite(rules, base_suite);
  rules.replaced = rules.ranked;
  rank_suite(rules, suite);
}

// With no ranked cases yet.
OperatorRules usual_rules(const Operator& op, const EntryRules& for_entries) {
  OperatorRules rules{.op = &op, .variants = op.variants, .tolerance = op.tolerance, .for_entries = for_entries};
  rules.variants.resize(op.variants.size() - op.optional_variants.size());
  if (op.problem) rules.variants.resize(1);  // an entry for one is usually written for one type
  enable_datasets(rules, op.datasets);
  return rules;
}

// The chosen names in the order of `known`, so that the order in a file changes nothing.
Strings read_subset(const YamlNode& node, const char* what, const Strings& known) {
  const Strings chosen = node.choices(what, known);
  if (chosen.empty()) node.fail(fmt::format("'{}' must name at least one {}", node.key, what));
  Strings subset = known;
  std::erase_if(subset, [&](const std::string& name) { return !contains(chosen, name); });
  return subset;
}

void read_tolerance(const YamlNode& node, OperatorRules& rules) {
  Strings keys;
  for (const auto& [key, value] : rules.tolerance) keys.push_back(key);
  if (keys.empty()) node.fail(rules.op->name + " is exact, and has no tolerance to set");
  node.allow_keys(keys);
  for (const YamlNode& entry : node.entries()) rules.tolerance[entry.key] = entry.parse(parse_share);
}

// If the file takes its cases from a suite, `rules` has none.
void read_operator_rules(const YamlNode& node, const fs::path& folder, Catalogue& catalogue, OperatorRules& rules) {
  const Operator& op = *rules.op;
  node.allow_keys(
      with_keys_of_entry_rules({"weight", "variants", "cases", "datasets", "tolerance", "readable", "environment",
                                "languages", "opens", "deadline", "extensions", "late", "grade", "disqualified"}));
  for (const std::string& key : with_keys_of_entry_rules({"cases"})) {
    if (node.find(key) != nullptr) rules.stated_keys.push_back(key);
  }
  if (const YamlNode* languages = node.find("languages"))
    rules.languages = read_subset(*languages, "language", language_names);
  if (const YamlNode* datasets = node.find("datasets"))
    enable_datasets(rules, read_subset(*datasets, "dataset", op.all_datasets()));
  if (const YamlNode* weight = node.find("weight")) rules.weight = weight->parse(parse_number);
  if (const YamlNode* variants = node.find("variants"))
    rules.variants = read_subset(*variants, "variant", op.variants);
  if (const YamlNode* cases = node.find("cases")) {
    rules.data_files.clear();
    const DataFileSink data_files{catalogue, rules.data_files};
    rules.ranked = read_cases(*cases, op, {rules.datasets.front()}, &data_files);
  }
  read_entry_rules(node, rules.for_entries);
  read_access(node, folder, rules.for_entries);
  if (const YamlNode* tolerance = node.find("tolerance")) read_tolerance(*tolerance, rules);
}

void read_limit(const YamlNode& node, Seconds& limit) { limit = node.parse(parse_duration); }

void read_limit(const YamlNode& node, Bytes& limit) {
  const bool is_of_text = node.key == "output" || node.key == "source_size";
  limit = is_of_text ? node.parse(parse_bytes) : node.parse(parse_memory_limit);
}

void read_limit(const YamlNode& node, std::int64_t& limit) {
  limit = node.parse(parse_count);
  if (limit < 1) node.fail("'" + node.key + "' must be at least 1");
}

// From the top of the file, or from one operator.
void read_disqualified(const YamlNode& map, const std::string& operator_name, Contest& contest) {
  const YamlNode* disqualified = map.find("disqualified");
  if (disqualified == nullptr) return;
  if (disqualified->kind == YamlNode::Kind::scalar && lowercase(disqualified->text) == "none") {
    std::erase_if(contest.disqualified,
                  [&](const Disqualification& ban) { return ban.operator_name == operator_name; });
    return;
  }
  for (const YamlNode& team : disqualified->entries()) {
    if (team.kind != YamlNode::Kind::scalar || trim(team.text).empty())
      team.fail("give the reason, as in 'team: copied another entry'");
    contest.disqualified.push_back({printable(team.key), printable(trim(team.text)), operator_name});
  }
}

// What was decided about a team's assignment in one term does not hold in the next. A disqualification from the
// whole contest is marked, for drop_bans_of_earlier_terms or for a warning.
void rename_contest(const std::string& name, Contest& contest) {
  if (name == contest.name) return;
  contest.grading.adjusted.clear();
  for (OperatorTimes& own : contest.participation.times.of_operators) own.extensions.clear();
  std::erase_if(contest.disqualified, [](const Disqualification& ban) { return !ban.operator_name.empty(); });
  for (Disqualification& ban : contest.disqualified) ban.carried_from = contest.name;
  contest.name = name;
}

// Release 0.1.0 kept a disqualification under another name, so a contest that it could have read still does. It had
// no assignments.
void drop_bans_of_earlier_terms(Contest& contest) {
  const StoredRules rules{.times = contest.participation.times, .grading = contest.grading};
  const auto is_assignment = [&](const OperatorRules& one) { return rules.is_assignment(one.op->name); };
  if (std::ranges::any_of(contest.operators, is_assignment))
    std::erase_if(contest.disqualified, [](const Disqualification& ban) { return !ban.carried_from.empty(); });
}

void read_teams(const YamlNode& root, Contest& contest) {
  if (const YamlNode* teams = root.find("teams")) {
    for (const YamlNode& team : teams->entries()) {
      Strings& authors = contest.authors[folded(printable(team.key))];
      authors.clear();
      for (const std::string& author : team.scalars()) authors.push_back(folded(printable(author)));
    }
  }
  read_disqualified(root, "", contest);
}

// `operators` is a map of names to rules, or only the names. One that the contest had keeps the rules that it had.
void read_operators(const YamlNode& operators, const fs::path& folder, Catalogue& catalogue, Contest& contest) {
  const auto rules_so_far = [&](const Operator& op) {
    const OperatorRules* known = contest.find(op.name);
    return known != nullptr ? *known : usual_rules(op, contest.for_entries);
  };
  std::vector<OperatorRules> listed;
  if (operators.kind != YamlNode::Kind::map) {
    for (const std::string& name : operators.choices("operator", catalogue.names()))
      listed.push_back(rules_so_far(catalogue.at(name)));
  } else {
    for (const YamlNode& node : operators.entries()) {
      const Operator* op = catalogue.find(node.key);
      if (op == nullptr) node.fail(unknown_name("operator", node.key, catalogue.names()));
      read_operator_rules(node, folder, catalogue, listed.emplace_back(rules_so_far(*op)));
      read_operator_times(node, op->name, contest.participation.times);
      read_disqualified(node, op->name, contest);
      if (const YamlNode* grade = node.find("grade")) read_grade_scale(*grade, op->name, contest.grading);
    }
  }
  if (listed.empty()) operators.fail("'operators' lists none, so there is nothing to judge");
  contest.operators = std::move(listed);
  std::erase_if(contest.participation.times.of_operators,
                [&](const OperatorTimes& own) { return contest.find(own.operator_name) == nullptr; });
}

// Null unless `extends` names a file. A word with no dot or slash is taken for a suite's name.
const YamlNode* extended_file(const YamlNode& root) {
  const YamlNode* extends = root.find("extends");
  if (extends == nullptr || contains(suite_names, lowercase(trim(extends->scalar())))) return nullptr;
  const bool like_a_path = extends->text.find_first_of("./") != std::string::npos;
  return like_a_path ? extends : nullptr;
}

// A path is relative to the contest file, and a bare name is looked for on the PATH.
std::string program_named(const std::string& name, const fs::path& contest_file) {
  return contains(name, "/") ? fs::absolute(contest_file.parent_path() / with_home(name)).string() : name;
}

template <class Enum>
Enum read_enum(const YamlNode& node, const char* what) {
  return enum_named<Enum>(node.choice(what, enum_names<Enum>())).value();
}

YamlNode parse_contest_file(const ContestFile& file) {
  if (file.encoding.empty()) return parse_yaml(file.text, file.path);
  try {
    return parse_yaml(decode_as(file.text, file.encoding), file.path);
  } catch (const NotInEncoding&) {
    return parse_yaml(file.text, file.path);  // as release 0.1.0 did
  }
}

// Such a name would match no team, and a disqualification or an extension would be lost.
void require_unicode_teams(const YamlNode& root) {
  const std::function<void(const YamlNode&)> check = [&](const YamlNode& node) {
    if (!is_utf8(node.key) || !is_utf8(node.text))
      node.fail("this line is not Unicode; save the file as UTF-8, as `iconv -f ENCODING -t UTF-8` does");
    std::ranges::for_each(node.children, check);
  };
  for (const char* key : {"guests", "teams", "disqualified", "extensions", "adjusted"}) {
    if (const YamlNode* names = root.find(key)) check(*names);
  }
}

void read_contest_file(const ContestFile& file, Catalogue& catalogue, Contest& contest) {
  const YamlNode root = parse_contest_file(file);
  check_format(root);
  root.allow_keys(with_keys_of_entry_rules({"format", "name",     "extends",      "backends",      "arch",
                                            "points", "guests",   "limits",       "operator_dirs", "operators",
                                            "keep",   "teams",    "disqualified", "languages",     "python",
                                            "rules",  "opens",    "deadline",     "freeze",        "extensions",
                                            "quota",  "readable", "environment",  "board",         "adjusted"}));
  require_unicode_teams(root);
  if (const YamlNode* rules = root.find("rules"))
    catalogue.choose_problem_rules(rules->choice("rules", problem_rules_names));
  if (const YamlNode* python = root.find("python")) contest.python = program_named(python->scalar(), file.path);
  catalogue.choose_interpreter(contest.python);
  if (const YamlNode* folders = root.find("operator_dirs")) {
    for (const YamlNode* item : folders->items())
      item->parse([&](const std::string& path) { catalogue.add(file.path.parent_path() / path, path); });
  }
  if (const YamlNode* extends = root.find("extends"); extends != nullptr && extended_file(root) == nullptr) {
    contest.base_suite = extends->choice("suite", suite_names);
    for (OperatorRules& rules : contest.operators) rules.ranked.clear();
  }
  if (contest.name.empty()) contest.name = printable(file.path.stem().string());
  if (const YamlNode* name = root.find("name")) rename_contest(printable(name->scalar()), contest);
  if (const YamlNode* backends = root.find("backends"))
    contest.backends = read_subset(*backends, "back end", backend_names());
  if (const YamlNode* languages = root.find("languages"))
    contest.languages = read_subset(*languages, "language", language_names);
  if (const YamlNode* architecture = root.find("arch"))
    contest.architecture = architecture->parse(parse_architecture);
  if (const YamlNode* points = root.find("points")) contest.points = read_enum<Points>(*points, "kind of points");
  if (const YamlNode* guests = root.find("guests")) contest.guests = guests->scalars();
  if (const YamlNode* limits = root.find("limits")) read_limits(*limits, contest.limits);
  if (const YamlNode* keep = root.find("keep")) contest.keep = read_enum<Keep>(*keep, "way of keeping");
  read_entry_rules(root, contest.for_entries);
  for (OperatorRules& rules : contest.operators) read_entry_rules(root, rules.for_entries);
  read_teams(root, contest);
  read_participation(root, contest.participation);
  if (contest.operators.empty() || root.find("operators") != nullptr)
    read_operators(root.at("operators"), file.path.parent_path(), catalogue, contest);
  if (const YamlNode* adjusted = root.find("adjusted")) {
    Strings names;
    for (const OperatorRules& rules : contest.operators) names.push_back(rules.op->name);
    read_adjustments(*adjusted, names, contest.grading);
  }
  read_access(root, file.path.parent_path(), contest.for_entries);
  for (OperatorRules& rules : contest.operators) {
    read_access(root, file.path.parent_path(), rules.for_entries);
    rules.replaced.clear();
    if (!file.suite.empty()) replace_ranked_cases(rules, file.suite, contest.base_suite);
    if (rules.ranked.empty()) rank_suite(rules, contest.base_suite);
  }
}

}  // namespace

// The other fields are the judge's to set.
void read_limits(const YamlNode& map, Limits& limits) {
  if (const YamlNode* memory = map.find("memory")) limits.set_memory(memory->parse(parse_memory_limit));
  Strings keys;
  for_each_field(limits, [&](const auto& field, auto& limit) {
    if constexpr (requires { read_limit(map, limit); }) {
      keys.emplace_back(field.key);
      if (const YamlNode* node = map.find(field.key)) read_limit(*node, limit);
    }
  });
  map.allow_keys(keys);
}

std::string parse_architecture(std::string_view text) {
  const std::string name = lowercase(trim(text));
  const bool plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == name.npos;
  Strings examples;
  for (const Backend& backend : all_backends()) {
    if (plain && backend.takes_architecture(name)) return name;
    if (!backend.architecture_prefix.empty()) examples.push_back(backend.usual_architecture);
  }
  throw InputError("'arch' must be like " + join(examples, " or "));
}

Bytes parse_memory_limit(std::string_view text) {
  const Bytes bytes = parse_bytes(text);
  if (bytes < mebibytes(1)) throw InputError(fmt::format("'{}' is under 1 MiB; give a unit, as in 16Gi", text));
  return bytes;
}

OperatorRules suite_rules(const Operator& op, const std::string& suite, const EntryRules& for_entries) {
  OperatorRules rules = usual_rules(op, for_entries);
  replace_ranked_cases(rules, suite, "contest");
  return rules;
}

OperatorRules unlisted_rules(const Operator& op, const Contest& contest) {
  return suite_rules(op, contest.suite().empty() ? contest.base_suite : contest.suite(), contest.for_entries);
}

const Operator& add_problem(const fs::path& path, Catalogue& catalogue, Contest& contest) {
  const Operator& op = catalogue.add(read_one_problem(path, catalogue.problem_options()));
  if (contest.find(op.name) == nullptr) contest.operators.push_back(unlisted_rules(op, contest));
  return op;
}

void take_in_variants(OperatorRules& rules, const Strings& named) {
  Strings chosen = rules.op->variants;
  std::erase_if(chosen, [&](const std::string& variant) { return !contains(named, variant); });
  const bool has_them =
      std::ranges::all_of(chosen, [&](const std::string& one) { return contains(rules.variants, one); });
  if (has_them) return;
  if (!rules.op->problem) {
    chosen = rules.op->variants;
    std::erase_if(chosen, [&](const std::string& one) {
      return !contains(rules.variants, one) &&
             !(contains(named, one) && contains(rules.op->optional_variants, one));
    });
  }
  rules.variants = chosen;
}

Contest suite_contest(const Catalogue& catalogue, const std::string& suite) {
  Contest contest{.name = suite, .base_suite = suite, .files = {{.suite = suite}}};
  for (const Operator& op : catalogue.all()) contest.operators.push_back(suite_rules(op, suite));
  return contest;
}

Contest contest_from(Catalogue& catalogue, std::vector<ContestFile> files) {
  Contest contest;
  for (ContestFile& file : files) {
    if (!is_utf8(decode(file.text))) file.encoding = catalogue.contest_encoding();
    if (file.path.empty()) {
      contest = suite_contest(catalogue, file.suite);
    } else {
      read_contest_file(file, catalogue, contest);
    }
  }
  drop_bans_of_earlier_terms(contest);
  contest.files = files;
  for (ContestFile& file : contest.files) {
    if (!file.path.empty()) file.path = fs::absolute(file.path);
  }
  return contest;
}

Contest load_contest(Catalogue& catalogue, const fs::path& file, const std::string& suite, const Contest* base) {
  constexpr std::size_t most_files = 8;
  std::vector<ContestFile> files{{file, read_file(file, YamlBounds{}.bytes), suite}};
  for (;;) {
    const YamlNode root = parse_yaml(files.front().text, files.front().path);
    const YamlNode* extends = extended_file(root);
    if (extends == nullptr) break;
    if (files.size() == most_files)
      extends->fail(fmt::format("the files extend each other in a circle, or more than {} deep", most_files));
    const fs::path path = catalogue.locate(files.front().path.parent_path() / extends->text, extends->text);
    files.insert(files.begin(),
                 {path, extends->parse([&](const std::string&) { return read_file(path, YamlBounds{}.bytes); })});
  }
  if (files.size() == 1 && base != nullptr) files.insert(files.begin(), base->files.begin(), base->files.end());
  return contest_from(catalogue, files);
}

}  // namespace opjudge
