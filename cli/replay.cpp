// opjudge replay: judges a stored entry again, on the same inputs.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/single.hpp"
#include "scoring/text_report.hpp"

namespace opjudge::cli {
namespace {

// A file that the results folder around an entry has kept; empty if there is none.
fs::path kept_file(const fs::path& entry_file, const std::string& digest, const std::string& name) {
  for (fs::path folder = fs::absolute(entry_file); !digest.empty() && folder.has_relative_path();) {
    folder = folder.parent_path();
    if (fs::path file = sources_path(folder, digest) / name; fs::exists(file)) return file;
  }
  return {};
}

Contest contest_of(const Entry& entry, const Arguments& arguments, Catalogue& catalogue) {
  const Provenance& origin = entry.provenance;
  if (!arguments.contest.empty() || !arguments.suite.empty() || origin.contest.empty())
    return chosen_contest(arguments, catalogue, "contest");
  for (const std::string& folder : arguments.operator_dirs) catalogue.add(folder);
  Contest contest =
      origin.contest_file.empty()
          ? suite_contest(catalogue, choice("the entry's suite", origin.suite, suite_names, "contest"))
          : load_contest(catalogue, origin.contest_file, choice("the entry's suite", origin.suite, suite_names, ""),
                         kept_file(arguments.operand, origin.contest_sha256, "contest.yaml"));
  contest.limits.call_time = parse_duration(origin.call_time);
  if (const Bytes memory = parse_bytes(origin.memory); memory != contest.limits.memory)
    contest.limits.set_memory(memory);
  apply_limits(arguments, contest);
  return contest;
}

Sources sources_of(const Entry& entry, const Arguments& arguments, const Contest& contest) {
  fs::path file = arguments.second_operand.empty() ? kept_file(arguments.operand, entry.digest, kept_name(entry))
                                                   : fs::path(arguments.second_operand);
  if (file.empty()) file = entry.path;
  if (!fs::exists(file))
    throw InputError(fmt::format("{}: its source is not at hand; name {} after it", arguments.operand, entry.file));
  Sources sources = gather_sources({checked_file(file)}, contest.limits.source_size);
  if (entry.digest.empty() ? sources.sha256 != entry.sha256 : sources.digest() != entry.digest)
    throw InputError(
        fmt::format("{} is not the source that {} records; `opjudge run --seed {}` judges it all the same",
                    file.string(), arguments.operand, entry.seed));
  sources.sha256 = entry.sha256;  // a kept copy is in UTF-8, whatever the original was in
  return sources;
}

std::string comparison(const Entry& stored, const Entry& now) {
  std::string text = fmt::format("It was {} on {}, and is {} now", name_of(stored.ruling.verdict), stored.device,
                                 name_of(now.ruling.verdict));
  double logs = 0;
  int count = 0;
  for (const VariantResult& variant : now.variants) {
    const VariantResult* old = stored.find(variant.variant);
    for (std::size_t i = 0; old != nullptr && i < std::min(old->cases.size(), variant.cases.size()); ++i, ++count)
      logs += std::log(variant.cases[i].time_us / old->cases[i].time_us);
  }
  return text + (count > 0 && stored.rules == now.rules
                     ? fmt::format(", in {:.3f} times the time.", std::exp(logs / count))
                     : ".");
}

Exit replay(const Arguments& typed) {
  const Output output(typed);
  const Entry stored = read_entry(typed.operand);
  if (stored.seed.empty()) throw InputError(typed.operand + ": this entry was never judged");
  Arguments arguments = typed;
  arguments.operators = {stored.operator_name};
  arguments.seed = stored.seed;
  arguments.mode = stored.provenance.mode;
  Catalogue catalogue;
  const Contest contest = contest_of(stored, arguments, catalogue);
  const Event& event = *chosen_events(arguments, catalogue, contest).at(0);
  const JudgeSettings settings = chosen_settings(arguments, {&event});
  const Sources sources = stored.team == reference_team ? Sources{} : sources_of(stored, arguments, contest);

  Console console;
  Judge judge(choice("the entry's backend", stored.backend, backend_names, "cpu"), chosen_device(arguments));
  if (judge.rules(event, settings) != stored.rules)
    console.warn("the cases, rules or method are not those that the entry was judged by");
  const Entry entry = stored.team == reference_team ? judge.judge_reference(event, contest, settings, unheard).entry
                                                    : judge_one(judge, {stored.team, sources}, event, contest,
                                                                settings, !arguments.no_reference, console);
  output.print(to_text(entry, palette_for(STDOUT_FILENO)), to_document(entry));
  console.note(comparison(stored, entry));
  return exit_for(entry.ruling.verdict);
}

}  // namespace

Command replay_command() {
  return {.name = "replay",
          .summary = "Judge a stored entry again, with the same source, rules and inputs",
          .example = "opjudge replay results/entries/*/house/topk_pair.yaml",
          .operand = "ENTRY",
          .second_operand = "[SOURCE]",
          .flags = {"--contest", "--suite", "--device", "--variant", "--time-limit", "--memory-limit",
                    "--unconfined", "--no-reference", "--operators", "--format"},
          .run = replay};
}

}  // namespace opjudge::cli
