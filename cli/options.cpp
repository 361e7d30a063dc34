// Gives the shared flags their meaning.
#include "cli/options.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "harness/confine/launcher.hpp"
#include "harness/confine/layers.hpp"

namespace opjudge::cli {
namespace {

Strings variants_of(const std::vector<const Event*>& events) {
  Strings all;
  for (const Event* event : events) {
    std::ranges::copy_if(event->variants, std::back_inserter(all),
                         [&](const std::string& name) { return !contains(all, name); });
  }
  return all;
}

}  // namespace

std::string choice(const std::string& flag, const std::string& value, const Strings& known,
                   const std::string& otherwise) {
  if (value.empty()) return otherwise;
  const auto match = std::ranges::find(known, lowercase(value), lowercase);
  if (match == known.end()) throw InputError(flag + ": " + unknown_name(flag.substr(2), value, known));
  return *match;
}

Strings choices(const std::string& flag, const Strings& values, const Strings& known) {
  Strings chosen;
  for (const std::string& value : values) {
    for (const std::string& part : split(value, ',')) {
      if (std::string name = choice(flag, part, known, ""); !name.empty() && !contains(chosen, name))
        chosen.push_back(std::move(name));
    }
  }
  return chosen;
}

Contest chosen_contest(const Arguments& arguments, Catalogue& catalogue, const std::string& default_suite) {
  for (const std::string& folder : arguments.operator_dirs) catalogue.add(folder);
  const std::string suite = choice("--suite", arguments.suite, suite_names, "");
  const fs::path file =
      arguments.contest.empty() && fs::exists("contest.yaml") ? "contest.yaml" : arguments.contest;
  Contest contest = file.empty() ? suite_contest(catalogue, suite.empty() ? default_suite : suite)
                                 : load_contest(catalogue, file, suite);
  apply_limits(arguments, contest);
  return contest;
}

void apply_limits(const Arguments& arguments, Contest& contest) {
  if (!arguments.time_limit.empty())
    contest.limits.call_time = parse_flag("--time-limit", arguments.time_limit, parse_duration);
  if (!arguments.memory_limit.empty())
    contest.limits.set_memory(parse_flag("--memory-limit", arguments.memory_limit, parse_memory_limit));
  contest.limits.confined = !arguments.unconfined;
}

std::vector<const Event*> chosen_events(const Arguments& arguments, const Catalogue& catalogue,
                                        const Contest& contest) {
  const Strings names = choices("--operator", arguments.operators, catalogue.names());
  for (const std::string& name : names) {
    if (contest.find(name) == nullptr)
      throw InputError(fmt::format("the contest '{}' does not include {}", contest.name, name));
  }
  std::vector<const Event*> events;
  for (const Event& event : contest.events) {
    if (names.empty() || contains(names, event.op->name)) events.push_back(&event);
  }
  const Strings variants = choices("--variant", arguments.variants, variants_of(events));
  std::erase_if(events, [&](const Event* event) {
    return !variants.empty() && std::ranges::find_first_of(event->variants, variants) == event->variants.end();
  });
  return events;
}

Strings chosen_backends(const Arguments& arguments, const Contest& contest) {
  const Strings chosen = choices("--backend", arguments.backends, backend_names);
  for (const std::string& backend : chosen) {
    if (!contains(contest.backends, backend)) {
      throw InputError(
          fmt::format("--backend: the contest '{}' is judged on {} only", contest.name, join(contest.backends)));
    }
  }
  return chosen.empty() ? contest.backends : chosen;
}

int chosen_device(const Arguments& arguments) {
  if (arguments.device.size() > 4 || arguments.device.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError(fmt::format("--device: '{}' is not a device's number", shorten(arguments.device, 40)));
  }
  return arguments.device.empty() ? 0 : std::stoi(arguments.device);
}

JudgeSettings chosen_settings(const Arguments& arguments, const std::vector<const Event*>& events) {
  const std::string mode = choice("--mode", arguments.mode, mode_names, "all");
  return {.mode = static_cast<Mode>(std::ranges::find(mode_names, mode) - mode_names.begin()),
          .direct = arguments.direct,

          .seed = arguments.seed.empty() ? "" : parse_flag("--seed", arguments.seed, parse_seed),
          .only_variants = choices("--variant", arguments.variants, variants_of(events))};
}

void require_confinement(const Arguments& arguments) {
  if (arguments.unconfined || is_confined(available_layers())) return;
  throw Unavailable(
      "this machine cannot confine submissions; `opjudge doctor` says why, and `score --unconfined` runs them with "
      "all of your rights");
}

int parse_positive(const std::string& text) {
  const std::int64_t value = parse_count(text);
  if (value < 1 || value > std::numeric_limits<int>::max())
    throw InputError("'" + text + "' is not from 1 to 2^31 - 1");
  return static_cast<int>(value);
}

void prepare_folder(const std::string& flag, const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure && access(folder.c_str(), W_OK) != 0) failure.assign(errno, std::generic_category());
  if (failure)
    throw InputError(fmt::format("{}: cannot write to {}: {}", flag, folder.string(), failure.message()));
}

std::vector<std::pair<std::string, std::string>> given(const FlagValues& flags) {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const auto& [flag, values] : flags) {
    for (const std::string& value : values) {
      if (!value.empty()) pairs.emplace_back(flag, value);
    }
  }
  return pairs;
}

Output::Output(const Arguments& arguments)
    : format_(choice("--format", arguments.format, {"table", "yaml", "json"}, "table")) {}

void Output::begin_document() const {
  if (format_ == "yaml") std::fputs("---\n", stdout);
}

// JSON on one line is also an item of a YAML list.
std::string Output::line(const std::string& text, const Document& document) const {
  return (is_table() ? text
                     : (format_ == "yaml" ? "- " : "") +
                           document.dump(-1, ' ', false, Document::error_handler_t::replace)) +
         "\n";
}

void Output::print(const std::string& table, const Document& document) const {
  const std::string text = is_table() ? table : format_ == "yaml" ? to_yaml(document) : to_json_text(document);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_errno("cannot write to standard output");
  }
}

}  // namespace opjudge::cli
