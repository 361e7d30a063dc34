// One task of a Slurm job.
#include "harness/queue/slurm_job.hpp"

#include "base/serialize.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/queue/driver.hpp"
#include "harness/results/public_view.hpp"
#include "harness/sandbox/launcher.hpp"
#include "harness/sandbox/layers.hpp"

namespace opjudge {
namespace {

SlurmTask read_slurm_task(const fs::path& file) {
  const YamlNode root = load_yaml(file, {.bytes = std::size_t{64} << 20U, .nodes = 10'000'000});
  SlurmTask task{root.at("results").scalar(), {.role = DriverRole::part, .tries = 1}};
  DriverSettings& settings = task.settings;
  read_value(root.at("unconfined"), task.unconfined);
  read_value(root.at("backends"), settings.backends);
  read_value(root.at("seed"), settings.options.seed);
  read_value(root.at("variants"), settings.options.only_variants);
  read_value(root.at("commit"), settings.options.commit);
  read_value(root.at("earlier_tries"), settings.earlier_tries);
  read_value(root.at("close_entries"), settings.measures_close_entries);
  settings.recheck_interval = Seconds{root.at("recheck_s").parse(parse_number)};
  if (const YamlNode* device = root.find("device")) read_value(*device, settings.devices.number);
  settings.histories.emplace();
  for (const YamlNode* item : root.at("histories").items()) {
    HistoryKey key{{item->at("team").scalar(), item->at("operator").scalar()}};
    read_value(item->at("test"), key.is_test);
    settings.histories->insert(std::move(key));
  }
  return task;
}

}  // namespace

void write_slurm_task(const fs::path& file, const SlurmTask& task) {
  const DriverSettings& settings = task.settings;
  Document document{{"results", task.results.string()},
                    {"unconfined", task.unconfined},
                    {"backends", settings.backends},
                    {"seed", settings.options.seed},
                    {"variants", settings.options.only_variants},
                    {"commit", settings.options.commit},
                    {"earlier_tries", settings.earlier_tries},
                    {"close_entries", settings.measures_close_entries},
                    {"recheck_s", settings.recheck_interval.count()}};
  if (settings.devices.number) document["device"] = *settings.devices.number;
  for (const auto& [entry, is_test] : settings.histories.value())
    document["histories"].push_back({{"team", entry.team}, {"operator", entry.operator_name}, {"test", is_test}});
  write_durably(file, to_yaml(document));
}

bool run_slurm_task(const fs::path& file, const Profiling& profile, Observer& observer) {
  SlurmTask task = read_slurm_task(file);
  task.settings.profile = profile;
  if (!task.unconfined && !is_confined(available_layers()))
    throw Unavailable("this node cannot confine submissions; `opjudge doctor` says why");
  require_results(task.results);
  const StoredRules stored = read_stored_rules(task.results).value();
  LoadedContest loaded =
      contest_as_kept(task.results, stored.origin, stored.suite, {.unconfined = task.unconfined});
  for (OperatorRules& rules : loaded.contest.operators)
    take_in_variants(rules, task.settings.options.only_variants);
  if (!task.unconfined) require_hidden_while_frozen(loaded.contest.participation.times);
  return Driver(std::make_shared<ContestFolder>(task.results, std::move(loaded)), task.settings, observer)
      .run_to_end();
}

}  // namespace opjudge
