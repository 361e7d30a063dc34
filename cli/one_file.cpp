// What the commands that work on one file share.
#include "cli/one_file.hpp"

#include <fmt/format.h>

#include "harness/contest/case_filter.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/intake/tree.hpp"
#include "harness/languages/python/solution.hpp"
#include "harness/sandbox/launcher.hpp"

namespace opjudge::cli {
namespace {

// With no value it is 1.
std::pair<std::string, std::string> parse_macro(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (!is_identifier(text.substr(0, equals)) || printable(text) != text || text.ends_with('\\'))
    throw InputError("'" + text + "' is not like NAME=value");
  return {text.substr(0, equals), equals == text.npos ? "1" : text.substr(equals + 1)};
}

const OperatorRules* rules_for_file(const fs::path& file, SelectionOptions selection, const Catalogue& catalogue,
                                    const Contest& contest) {
  if (selection.operators.empty()) {
    const Operator* op = operator_by_name_or_content(file, catalogue);
    if (op == nullptr) {
      if (const std::string fault = fault_of_definition(file); !fault.empty())
        throw InputError(fmt::format("{} fits no operator; {}", file.string(), fault));
      const std::string name = nearest_file_name(file, catalogue).value_or("OPERATOR" + extension_of(file));
      throw InputError(
          fmt::format("{} is named for no operator; rename it to {}, or give --operator", file.string(), name));
    }
    selection.operators = {op->name};
  }
  const std::vector<const OperatorRules*> chosen = selection.chosen(catalogue, contest);
  if (chosen.size() != 1) throw InputError("--operator: this command takes one operator");
  return chosen[0];
}

// What `attempt` gives for the first back end on which it works. Otherwise the first one's cause is thrown.
template <class Attempt>
auto first_usable(const std::vector<const Backend*>& backends, Attempt attempt) {
  std::string first_cause;
  for (const Backend* backend : backends) {
    try {
      return attempt(*backend);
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
  if (fs::is_directory(real))
    throw InputError(fmt::format("{} is a folder; `opjudge score {} --out results` judges a tree", file.string(),
                                 typed_form(file)));
  require_well_formed(file);
  if (language_of(file) == nullptr)
    throw InputError(file.string() + ": a submission ends in one of " + join(submission_extensions()));
  return extension_of(real) == extension_of(file) ? real : fs::absolute(file);
}

void OneFileOptions::declare(Flags& flags) {
  flags.operand("FILE", file);
  flags.text({"--problem", "PATH", "Another benchmark's problem to judge it against"}, problem);
  flags.texts({"--case", "CASE", "Only the cases that match, as in 'n=1M k=32'"}, cases);
  flags.values({"-D", "NAME=VALUE", "Set a macro or a module's constant; for tune, with values between commas"},
               macros, parse_macro);
  contest.declare(flags);
  contest.declare_suite(flags);
  device.declare(flags);
  selection.declare(flags);
  flags.texts({"--team", "NAME", "The team's name, if it is not that of the file's folder"}, teams);
  contest.declare_limits(flags);
  flags.toggle("--direct", direct, "Call it inside the referee, for debuggers: unconfined and never ranked");
  contest.declare_unconfined(flags);
  flags.excludes("--problem", "--operator");
  output.declare(flags);
}

void OneFileOptions::declare_architecture(Flags& flags) {
  flags.value({"--arch", "NAME", "What to compile for with no device at hand, as in sm_90a"}, architecture,
              parse_architecture);
}

OneFile::OneFile(const OneFileOptions& options)
    : options_(options), contest_(options.contest.load(catalogue_, "quick")), file_(checked_file(options.file)) {
  SelectionOptions selection = options.selection;
  if (!options.problem.empty()) selection.operators = {add_problem(options.problem, catalogue_, contest_).name};
  selection.take_in_named_variants(contest_);
  of_operator = *rules_for_file(options.file, selection, catalogue_, contest_);
  rules = {&contest_, &of_operator, options.selection.judge_options({&of_operator})};
  rules.options.direct = options.direct;
}

std::vector<const Backend*> OneFile::backends() const {
  const std::vector<const Backend*> allowed = options_.device.chosen(contest_);
  std::vector<const Backend*> possible =
      options_.interpret ? std::vector{&all_backends().front()} : backends_of(file_);
  std::erase_if(possible, [&](const Backend* backend) { return std::ranges::count(allowed, backend) == 0; });
  if (possible.empty())
    throw InputError(fmt::format("{} is judged on {}, not on {}", file_.string(), either_of(backends_of(file_)),
                                 either_of(allowed)));
  return possible;
}

LocalDevice& OneFile::device() {
  if (device_) return *device_;
  if (!options_.direct) options_.contest.require_confinement();
  device_ = first_usable_device(backends(), options_.device.number.value_or(0));
  rules.options.lacks_gpu = device_->backend().is_host && backends().size() > 1;
  try {
    of_operator = narrowed(of_operator, options_.cases, device_->backend().name);
  } catch (const InputError& error) {
    throw InputError(std::string("--case: ") + error.what());
  }
  return *device_;
}

Target OneFile::target_at_hand() const {
  const std::string& wish = options_.architecture.empty() ? contest_.architecture : options_.architecture;
  std::vector<const Backend*> candidates = backends();
  std::ranges::stable_partition(candidates,
                                [&](const Backend* backend) { return backend->takes_architecture(wish); });
  if (!options_.architecture.empty() && !candidates[0]->takes_architecture(wish))
    throw InputError(
        fmt::format("--arch: {} is compiled for {}, which has no {}", file_.string(), either_of(candidates), wish));
  return first_usable(candidates, [&](const Backend& backend) {
    Target target{&backend, wish};
    try {
      if (!backend.takes_architecture(wish))
        target.architecture = RefereeLink(backend, options_.device.number.value_or(0)).facts().architecture;
    } catch (const Unavailable&) {
      target.architecture = backend.usual_architecture;
    }
    language_of(file_)->compiler(target);  // throws if there is none
    return target;
  });
}

Submission OneFile::submission() const {
  const std::string team =
      options_.teams.empty() ? team_name(file_.parent_path()) : printable(options_.teams.back());
  Submission submission = Submission::of(team, rules.op(), gather_sources({file_}, contest_.limits.source_size));
  submission.build_options.interpreted = options_.interpret;
  for (const auto& [name, value] : options_.macros) submission.build_options.macros[name] = value;
  return submission;
}

std::pair<Status, Program> OneFile::compile(const Submission& submission, const Target& target) {
  console.progress(0, "compiling");
  Program program = build_for(submission, rules, target);
  console.built(program);
  console.clear();
  const Status status = program.status(of_operator.variants);
  return {status.verdict == Verdict::skipped && program.has_compiled ? Status{} : status, std::move(program)};
}

std::unique_ptr<LocalDevice> first_usable_device(const std::vector<const Backend*>& backends, int number) {
  return first_usable(backends,
                      [&](const Backend& backend) { return std::make_unique<LocalDevice>(backend, number); });
}

void warn_if_unconfined(const Rules& rules, Observer& observer) {
  if (rules.options.direct || !rules.contest->limits.confined)
    observer.warn("the submission runs unconfined, with all of your rights");
}

}  // namespace opjudge::cli
