// What the commands that work on one file share.
#include "cli/single.hpp"

#include <fmt/format.h>

#include "harness/batch/reference_times.hpp"
#include "harness/bench/case_filter.hpp"
#include "harness/confine/launcher.hpp"
#include "harness/confine/layers.hpp"
#include "harness/contest/tree.hpp"

namespace opjudge::cli {

namespace {

const Event* event_of(const fs::path& file, Arguments arguments, const Catalogue& catalogue,
                      const Contest& contest) {
  if (arguments.operators.empty()) {
    const Operator* op = operator_of(file, catalogue);
    if (op == nullptr) {
      throw InputError(fmt::format("{} is named for no operator; rename it to {}, or give --operator",
                                   file.string(), nearest_file_name(file, catalogue)));
    }
    arguments.operators = {op->name};
  }
  const std::vector<const Event*> events = chosen_events(arguments, catalogue, contest);
  if (events.size() != 1) throw InputError("--operator: run takes one operator");
  return events[0];
}

Strings backends_for(const fs::path& file, const Strings& allowed) {
  const Strings& possible = language_of(file)->backends;
  Strings backends = possible;
  std::erase_if(backends, [&](const std::string& backend) { return !contains(allowed, backend); });
  if (backends.empty())
    throw InputError(
        fmt::format("{} is judged on {}, not on {}", file.string(), join(possible, " or "), join(allowed, " or ")));
  return backends;
}

// What `attempt` gives for the first back end on which it works. Otherwise the first one's cause is thrown.
template <class Attempt>
auto first_usable(const Strings& backends, Attempt attempt) {
  std::string first_cause;
  for (const std::string& backend : backends) {
    try {
      return attempt(backend);
    } catch (const Unavailable& cause) {
      if (first_cause.empty()) first_cause = cause.what();
    }
  }
  throw Unavailable(first_cause);
}

}  // namespace

fs::path checked_file(const fs::path& file) {
  std::error_code failure;
  const fs::path real = fs::canonical(file, failure);
  if (failure) throw InputError(file.string() + ": " + failure.message());
  if (fs::is_directory(real)) throw InputError(file.string() + " is a folder; `opjudge score` judges a tree");
  if (language_of(file) == nullptr)
    throw InputError(file.string() + ": a submission ends in .cpp, .cc, .cu, .hip or .maca");
  return language_of(real) == language_of(file) ? real : fs::absolute(file);
}

Exit exit_for(Verdict verdict) {
  if (verdict == Verdict::accepted) return Exit::success;
  return verdict == Verdict::judge_error || verdict == Verdict::skipped ? Exit::judge_failed : Exit::rejected;
}

Compiled compile_aloud(const Contender& contender, const Event& event, const Toolchain& toolchain,
                       const Contest& contest, Console& console) {
  console.progress(0, "compiling");
  Compiled compiled = compile_submission(contender.sources, event, toolchain, contest.limits,
                                         contest.forbidden_to(contender.team, event), contender.extras);
  console.quote(compiled.log);
  for (const KernelResources& kernel : compiled.kernels) {
    if (const std::string warning = spill_warning(kernel); !warning.empty()) console.warn(warning);
  }
  return compiled;
}

std::vector<VariantResult> results_of(const Compiled& compiled, const Event& event) {
  std::vector<VariantResult> results;
  results.reserve(event.variants.size());
  for (const std::string& name : event.variants) results.push_back({name, compiled.variants.at(name).ruling});
  return results;
}

Entry judge_one(Judge& judge, const Contender& contender, const Event& event, const Contest& contest,
                const JudgeSettings& settings, bool with_reference, Console& console) {
  if (settings.direct || !contest.limits.confined || !is_confined(available_layers()))
    console.warn("the submission runs unconfined, with all of your rights");
  judge.parts_of(*event.op);
  const Compiled compiled = compile_aloud(contender, event, judge.toolchain(), contest, console);
  if (!settings.direct) judge.require_sharing();

  const auto showing = [&](const std::string& prefix) {
    return [&console, prefix](const Progress& progress) {
      console.progress(progress.fraction, prefix + progress.label);
    };
  };
  Judged judged = judge.judge(contender.team, event, compiled, contest, settings, showing(""));
  Entry& entry = judged.entry;
  console.quote(judged.run_log);
  if (with_reference &&
      std::ranges::any_of(entry.variants, [](const VariantResult& variant) { return !variant.cases.empty(); })) {
    add_reference_times(entry, recent_reference(judge, event, contest, settings, showing("the default, ")));
  }
  console.clear();
  return entry;
}

OneFile::OneFile(const Arguments& arguments)
    : arguments_(arguments),
      contest(chosen_contest(arguments, catalogue_, "quick")),
      file(checked_file(arguments.operand)),
      event(*event_of(arguments.operand, arguments, catalogue_, contest)),
      settings(chosen_settings(arguments, {&event})) {}

Judge& OneFile::judge() {
  if (judge_) return *judge_;
  judge_ = first_usable(backends_for(file, chosen_backends(arguments_, contest)), [&](const std::string& backend) {
    return std::make_unique<Judge>(backend, chosen_device(arguments_));
  });
  event = parse_flag("--case", "",
                     [&](const std::string&) { return narrowed(event, arguments_.cases, judge_->backend()); });
  return *judge_;
}

const Toolchain& OneFile::toolchain_at_hand() {
  const std::string wish =
      arguments_.arch.empty() ? contest.architecture : parse_flag("--arch", arguments_.arch, parse_architecture);
  const auto suits = [&](const std::string& backend) {
    return !wish.empty() && backend == (wish.starts_with("gfx") ? "hip" : "cuda");
  };
  Strings backends = backends_for(file, chosen_backends(arguments_, contest));
  std::ranges::stable_partition(backends, suits);
  if (!arguments_.arch.empty() && !suits(backends[0]))
    throw InputError(
        fmt::format("--arch: {} is compiled for {}, which has no {}", file.string(), join(backends, " or "), wish));
  return *first_usable(backends, [&](const std::string& backend) {
    try {
      if (!suits(backend)) return &Judge(backend, chosen_device(arguments_)).toolchain();
    } catch (const Unavailable&) {
      return &find_toolchain(backend, usual_architecture(backend));
    }
    return &find_toolchain(backend, wish);
  });
}

Contender OneFile::contender() const {
  Contender contender{arguments_.teams.empty() ? team_name(file.parent_path()) : printable(arguments_.teams.back()),
                      gather_sources({file}, contest.limits.source_size)};
  for (const std::string& macro : arguments_.macros) {
    auto [name, value] = parse_macro(macro);
    contender.extras.macros[name] = std::move(value);
  }
  return contender;
}

Strings one_file_flags(Strings own) {
  own.insert(own.end(),
             {"--case", "-D", "--contest", "--suite", "--backend", "--device", "--operator", "--variant", "--team",
              "--seed", "--time-limit", "--memory-limit", "--direct", "--unconfined", "--operators", "--format"});
  return own;
}

std::pair<std::string, std::string> parse_macro(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (!is_identifier(text.substr(0, equals)) || printable(text) != text || text.ends_with('\\'))
    throw InputError("-D: '" + text + "' is not like NAME=value");
  return {text.substr(0, equals), equals == text.npos ? "1" : text.substr(equals + 1)};
}

std::string typed_form(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-./=", std::string(1, static_cast<char>(c)));
  });
  return plain ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

}  // namespace opjudge::cli
