// Reads the contest of a results folder.
#include "harness/results/loaded_contest.hpp"

#include "harness/contest/contest_file.hpp"
#include "harness/results/kept_contest.hpp"
#include "harness/results/results.hpp"
#include "scoring/record/paths.hpp"

namespace opjudge {
namespace {

// What this command line leaves unsaid is as the earlier one had it.
RulesOrigin flags_over(RulesOrigin given, const RulesOrigin& earlier) {
  for (const auto flag : {&RulesOrigin::call_time, &RulesOrigin::memory, &RulesOrigin::compile_time,
                          &RulesOrigin::python, &RulesOrigin::problem_rules, &RulesOrigin::encoding}) {
    if ((given.*flag).empty()) given.*flag = earlier.*flag;
  }
  const Strings newer = given.entry_rules;
  for (const std::string& line : earlier.entry_rules) {
    const auto has_same_key = [&](const std::string& other) {
      return split(other, ' ').front() == split(line, ' ').front();
    };
    if (std::ranges::none_of(newer, has_same_key)) given.entry_rules.push_back(line);
  }
  for (const auto list : {&RulesOrigin::operator_dirs, &RulesOrigin::readable, &RulesOrigin::environment}) {
    if ((given.*list).empty()) given.*list = earlier.*list;
  }
  return given;
}

// A folder that an earlier command line named may be gone, and may no longer be needed.
void prepare_catalogue(const RulesOrigin& given, const RulesOrigin& earlier, Catalogue& catalogue) {
  const RulesOrigin flags = flags_over(given, earlier);
  catalogue.choose_interpreter(flags.python);
  catalogue.set_contest_encoding(flags.encoding);
  for (const std::string& folder : given.operator_dirs) catalogue.add(folder);
  if (!given.operator_dirs.empty()) return;
  for (const std::string& folder : earlier.operator_dirs) {
    if (fs::exists(folder) || catalogue.has_copies_of(folder)) catalogue.add(folder);
  }
}

// The first release named the contest's file only in its entries. There, only a contest with no file had its
// suite's name.
RulesOrigin origin_as_stored(const fs::path& results, const StoredRules& rules) {
  if (!rules.origin.contest_file.empty() || rules.contest == rules.suite) return rules.origin;
  const std::vector<Entry> entries = read_standing(RecordReader(results), rules).entries;
  const auto latest =
      std::ranges::max_element(entries, {}, [](const Entry& entry) { return entry.provenance.judged_at; });
  return latest == entries.end() ? RulesOrigin{} : origin_of(*latest);
}

// Release 0.1.0, whose folders name no back ends, read a contest file that was not Unicode as GB18030.
RulesOrigin stored_origin(const fs::path& results, const StoredRules& rules) {
  RulesOrigin origin = origin_as_stored(results, rules);
  if (!rules.backends.empty() || origin.contest_file.empty()) return origin;
  std::vector<fs::path> files = visible_children(results / record_path::sources(origin.contest_sha256));
  if (files.empty()) files = {origin.contest_file};
  const auto is_unicode = [](const fs::path& file) { return is_utf8(decode(read_if_present(file))); };
  if (!std::ranges::all_of(files, is_unicode)) origin.encoding = "GB18030";
  return origin;
}

// `score --variant` takes in variants that no file names. The reference's last judging has them.
void take_in_variants_of_last_scoring(const fs::path& results, const StoredRules& stored, Contest& contest) {
  const RecordReader record(results);
  for (OperatorRules& rules : contest.operators) {
    const TeamHistory history = record.history(std::string(reference_team), rules.op->name);
    if (history.judgings.empty()) continue;
    const JudgingSummary& last = history.judgings.back();
    Strings variants;
    for (const VariantSummary& variant : last.variants) variants.push_back(variant.variant);
    OperatorRules with_variants = rules;
    take_in_variants(with_variants, variants);
    if (contest_rules_hash(with_variants, last.backend()) ==
        stored.ranking.contest_rules(rules.op->name, last.backend()))
      rules = std::move(with_variants);
  }
}

}  // namespace

StoredRules LoadedContest::stored_rules() const {
  StoredRules rules = contest.stored_rules();
  rules.origin = flags_over(rules.origin, flags);
  return rules;
}

void apply_flags(const RulesOrigin& flags, bool unconfined, Contest& contest) {
  if (!flags.python.empty()) contest.python = flags.python;
  if (!flags.call_time.empty()) contest.limits.call_time = parse_duration(flags.call_time);
  if (!flags.compile_time.empty()) contest.limits.compile_time = parse_duration(flags.compile_time);
  if (!flags.memory.empty() && parse_bytes(flags.memory) != contest.limits.memory)
    contest.limits.set_memory(parse_bytes(flags.memory));
  contest.limits.confined = !unconfined;
  const auto apply_to = [&](EntryRules& rules) {
    apply_entry_rules(flags.entry_rules, rules);
    std::ranges::copy(flags.readable, std::back_inserter(rules.readable));
    std::ranges::copy(flags.environment, std::back_inserter(rules.environment));
  };
  apply_to(contest.for_entries);
  for (OperatorRules& rules : contest.operators) apply_to(rules.for_entries);
}

Contest named_contest(const RuleFlags& flags, const std::string& usual_suite, Catalogue& catalogue) {
  catalogue.choose_problem_rules(flags.origin.problem_rules);
  prepare_catalogue(flags.origin, {}, catalogue);
  Contest contest = flags.contest_file.empty()
                        ? suite_contest(catalogue, flags.suite.empty() ? usual_suite : flags.suite)
                        : load_contest(catalogue, flags.contest_file, flags.suite);
  apply_flags(flags.origin, flags.unconfined, contest);
  return contest;
}

LoadedContest named_contest(const RuleFlags& flags, const std::string& usual_suite) {
  LoadedContest loaded{.flags = flags.origin};
  loaded.contest = named_contest(flags, usual_suite, *loaded.catalogue);
  return loaded;
}

std::string contest_encoding_of(const fs::path& results) {
  const std::optional<StoredRules> stored = read_stored_rules(results);
  return stored ? stored_origin(results, *stored).encoding : "";
}

std::vector<fs::path> places_of_contest_file(const fs::path& results) {
  std::vector<fs::path> places{results / "contest.yaml", "contest.yaml"};
  const std::optional<StoredRules> stored = read_stored_rules(results);
  const std::string last_used = stored ? stored_origin(results, *stored).contest_file : "";
  if (!last_used.empty()) places.emplace_back(last_used);
  return places;
}

LoadedContest todays_contest(const fs::path& results, const RuleFlags& flags) {
  const std::optional<StoredRules> stored = read_stored_rules(results);
  if (!stored && flags.contest_file.empty())
    throw InputError(results.string() + " does not say which contest it is of; give --contest");
  if (!stored) return named_contest(flags, "");
  RulesOrigin earlier = stored_origin(results, *stored);
  const std::string suite = flags.suite.empty() ? stored->suite : flags.suite;

  // Each file that is tried gets a catalogue of its own, since it may add operators.
  const auto load = [&](const fs::path& file) {
    LoadedContest loaded;
    Catalogue& catalogue = *loaded.catalogue;
    catalogue.choose_problem_rules(flags_over(flags.origin, earlier).problem_rules);
    offer_copies(results, earlier, Catalogue::UseOfCopies::where_missing, catalogue);
    prepare_catalogue(flags.origin, earlier, catalogue);
    loaded.contest =
        file.empty() ? kept_contest(results, earlier, suite, catalogue) : load_contest(catalogue, file, suite);
    return loaded;
  };
  const auto find = [&] {
    if (!flags.contest_file.empty()) return load(flags.contest_file);
    for (const fs::path& place : places_of_contest_file(results)) {
      if (earlier.contest_file.empty() || !fs::is_regular_file(place)) continue;
      if (LoadedContest loaded = load(place); loaded.contest.name == stored->contest) return loaded;
    }
    return load("");
  };
  LoadedContest loaded = find();

  // What the command line gave last time goes on holding only while the file is the same.
  if (loaded.contest.digest() == earlier.contest_sha256) {
    take_in_variants_of_last_scoring(results, *stored, loaded.contest);
  } else {
    earlier.call_time.clear();
    earlier.memory.clear();
    earlier.compile_time.clear();
    earlier.entry_rules.clear();
  }
  loaded.flags = flags_over(flags.origin, earlier);
  apply_flags(loaded.flags, flags.unconfined, loaded.contest);
  return loaded;
}

std::optional<LoadedContest> todays_contest_if_readable(const fs::path& results, const RuleFlags& flags) {
  const std::optional<StoredRules> stored = read_stored_rules(results);
  // A final stays under the rules that it was held under.
  if (stored && stored->contest.ends_with(final_suffix) && flags.contest_file.empty()) return std::nullopt;
  try {
    return todays_contest(results, flags);
  } catch (const Unavailable&) {
    return std::nullopt;  // its problems cannot be listed without Python
  } catch (const InputError&) {
    const auto exists = [](const fs::path& place) { return fs::is_regular_file(place); };
    // One that names its back ends also keeps its operators, so the mistake is in the file.
    const bool is_mistake =
        stored && !stored->backends.empty() && std::ranges::any_of(places_of_contest_file(results), exists);
    if (is_mistake || !flags.contest_file.empty()) throw;
    return std::nullopt;
  }
}

LoadedContest contest_as_kept(const fs::path& results, const RulesOrigin& origin, const std::string& suite,
                              const RuleFlags& flags) {
  LoadedContest loaded{.flags = flags_over(flags.origin, origin)};
  Catalogue& catalogue = *loaded.catalogue;
  catalogue.choose_problem_rules(flags.origin.problem_rules);
  offer_copies(results, origin, Catalogue::UseOfCopies::always, catalogue);
  catalogue.choose_problem_rules(origin.problem_rules);
  prepare_catalogue(flags.origin, origin, catalogue);
  // An entry does not say which folders its command line had named.
  catalogue.add_copies_of_operators();
  loaded.contest = kept_contest(results, origin, suite, catalogue);
  if (const std::optional<StoredRules> stored = read_stored_rules(results))
    take_in_variants_of_last_scoring(results, *stored, loaded.contest);
  apply_flags(loaded.flags, flags.unconfined, loaded.contest);
  return loaded;
}

RulesOrigin origin_of(const Entry& entry) {
  const Provenance& provenance = entry.provenance;
  return {.contest_file = provenance.contest_file,
          .contest_sha256 = provenance.contest_sha256,
          .call_time = provenance.call_time,
          .memory = provenance.memory,
          .copies_sha256 = provenance.copies_sha256};
}

}  // namespace opjudge
