// Judges requests as they come. One thread reads them, and each back end has a scheduler.
#include "harness/intake/request_stream.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/sha256.hpp"
#include "harness/contest/contest_file.hpp"
#include "harness/intake/completion.hpp"
#include "harness/intake/tree.hpp"
#include "harness/languages/cache.hpp"
#include "harness/languages/python/signature.hpp"
#include "harness/languages/python/solution.hpp"
#include "harness/sandbox/process/layout.hpp"
#include "harness/tasks/problems.hpp"
#include "scoring/entry/speedup.hpp"

namespace opjudge {
namespace {

// Under a name that follows from the text, so that equal texts are one problem.
fs::path file_of_problem(const std::string& text) {
  const fs::path file = layout::cache() / "problems" / ("problem_" + sha256_hex(text).substr(0, 24) + ".py");
  if (!cache::mark_as_used(file) || read_if_present(file) != text) write_atomically(file, text);
  return file;
}

Strings names_that_entries_define(const Operator& op) {
  if (op.problem) return {op.problem->entry_name};
  Strings names{op.class_name, op.python ? op.name : signature_of(op, op.variants.front()).function};
  std::erase(names, "");
  return names;
}

Request with_defaults(Request request, const Request& defaults) {
  if (request.problem_source) request.problem = file_of_problem(*request.problem_source);
  if (request.operator_name.empty() && request.problem.empty()) {
    request.operator_name = defaults.operator_name;
    request.problem = defaults.problem;
  }
  if (request.seed.empty()) request.seed = defaults.seed;
  if (request.variants.empty()) request.variants = defaults.variants;
  if (!request.mode) {
    request.mode = defaults.mode;
    request.second_look.profile = defaults.second_look.profile;
  }
  return request;
}

void require_language(const fs::path& file) {
  if (language_of(file) == nullptr)
    throw InputError(file.string() + ": a submission ends in one of " + join(submission_extensions()));
}

fs::path existing_file(const fs::path& file) {
  std::error_code failure;
  const fs::path real = fs::canonical(file, failure);
  if (failure || !fs::is_regular_file(real))
    throw InputError(file.string() + ": " + (failure ? failure.message() : "not a file"));
  return extension_of(real) == extension_of(file) ? real : fs::absolute(file);
}

const OperatorRules& rules_of_operator(const Request& request, const fs::path& file, const Catalogue& catalogue,
                                       const Contest& contest) {
  const auto find_operator = request.source ? operator_of : operator_by_name_or_content;
  const Operator* op =
      request.operator_name.empty() ? find_operator(file, catalogue) : &catalogue.at(request.operator_name);
  if (op == nullptr) {
    if (const std::string fault = request.source ? "" : fault_of_definition(file); !fault.empty())
      throw InputError(file.string() + " fits no operator: " + fault);
    throw InputError(file.string() + " is named for no operator; give 'operator' or 'problem'");
  }
  const OperatorRules* rules = contest.find(op->name);
  if (rules == nullptr)
    throw InputError(fmt::format("the contest '{}' does not include {}", contest.name, op->name));
  return *rules;
}

// The contest's own, if it has that very problem.
OperatorRules rules_of_problem(const Operator& problem, const Contest& contest) {
  const OperatorRules* listed = contest.find(problem.name);
  if (listed != nullptr && listed->op->digest == problem.digest && listed->op->folder == problem.folder)
    return *listed;
  return unlisted_rules(problem, contest);
}

// Models share the work by their numbers of devices, and one text always meets the same model.
const Device& device_for(const Submission& submission, const std::vector<Device*>& devices) {
  return *devices[std::hash<std::string>{}(submission.record.source.digest) % devices.size()];
}

}  // namespace

RequestStream::RequestStream(RequestSettings settings, Replier reply, Observer& observer)
    : settings_(std::move(settings)),
      reply_(std::move(reply)),
      observer_(observer),
      pool_(settings_.devices, observer) {
  cache::hold();
}

void RequestStream::take(std::string_view line, std::size_t line_number) {
  {
    const std::size_t most_unanswered = std::max<std::size_t>(64, 4 * usable_cores());
    std::unique_lock lock(mutex_);
    answered_.wait(lock, [&] { return unanswered_ < most_unanswered; });
  }
  Document id;
  try {
    accept(with_defaults(parse_request(line, id), settings_.defaults), id);
  } catch (const std::exception& error) {
    refuse(id, fmt::format("line {}: {}", line_number, error.what()));
  }
}

void RequestStream::refuse(const Document& id, const std::string& cause) {
  const std::scoped_lock lock(reply_mutex_);
  reply_({{"id", id}, {"error", shorten(printable(cause, true), 4000)}});
}

void RequestStream::finish_all() {
  for (const auto& [backend, scheduler] : schedulers_) scheduler->drain();
}

void RequestStream::accept(Request request, const Document& id) {
  const fs::path named = request.source ? fs::path(request.name) : request.file;
  if (!request.source && is_other_json(named)) require_well_formed(named);
  require_language(named);
  Pending pending{.second_look = request.second_look, .since = cache::FileClock::now()};
  if (request.problem_source) cache::mark_as_used(request.problem);
  Rules rules = rules_for(request, named, pending);
  std::string refusal;
  if (request.source && request.is_completion) {
    const Strings names = names_that_entries_define(rules.op());
    const std::optional<std::string> code = code_in_completion(*request.source, names);
    if (!code) refusal = fmt::format("No block of code in the answer defines {}.", join(names, " or "));
    request.source = code.value_or("");
    if (request.name == unnamed_entry)
      request.name = fs::path(request.name).replace_extension(extension_for_code(*request.source));
  }
  const std::vector<const Backend*> backends =
      backends_for(request, request.source ? fs::path(request.name) : named);
  if (request.source) {
    pending.folder = std::make_unique<WorkFolder>();
    request.file = pending.folder->path() / request.name;
    write_atomically(request.file, *request.source);
  }
  const fs::path file = existing_file(request.file);
  if (!request.is_completion || is_other_json(file)) require_well_formed(file);
  if (request.team.empty()) request.team = request.source ? "batch" : team_name(file.parent_path());
  Sources sources = gather_sources({file}, rules.contest->limits.source_size);
  if (!refusal.empty()) sources.refusal = refusal;
  Submission submission = Submission::of(request.team, rules.op(), std::move(sources));
  const WaitingRequest& waiting_request = pending.waiting.emplace_back(WaitingRequest{id, submission.record});

  for (const Backend* backend : backends) {
    const std::vector<Device*> devices = devices_of(*backend);
    if (devices.empty()) continue;
    const Device& device = device_for(submission, devices);
    rules.options.lacks_gpu = backend->is_host && backends.size() > 1;
    if (submission.language().is_for_scripts_too()) pending.name = submission.record.source.file;
    pending.key = result_key(submission, rules, device, settings_.with_reference);
    return enqueue(
        {.submission = std::move(submission), .rules = rules, .model = device.model(), .tag = next_tag_++},
        std::move(pending), scheduler_of(*backend));
  }
  const Backend& first = *backends.front();
  answer(waiting_request, {entry_without_device(submission, *rules.of_operator, first, pool_.obstacle(first))},
         false);
}

const RequestStream::LoadedContest& RequestStream::contest_with(const std::string& suite) {
  const auto [place, is_new] = contests_.try_emplace(suite);
  try {
    if (is_new) place->second.contest = settings_.load_contest(place->second.catalogue, suite);
  } catch (...) {
    contests_.erase(place);
    throw;
  }
  return place->second;
}

// Listing a problem starts Python, so it is read again only if one of its files has been edited.
std::shared_ptr<const Operator> RequestStream::problem_at(const fs::path& path, const ProblemOptions& options) {
  constexpr std::size_t most_problems = 1024;
  const auto digest_of_files = [](const Operator& op) {
    Strings texts;
    for (const fs::path& file : op.problem.value().files) texts.push_back(read_if_present(file));
    return sha256_of_parts(texts);
  };
  const auto known = problems_.find({path, options.native});
  if (known != problems_.end() && known->second.digest == digest_of_files(*known->second.problem))
    return known->second.problem;
  auto read = std::make_shared<const Operator>(read_one_problem(path, options));
  if (problems_.size() >= most_problems) problems_.clear();
  if (read->problem) problems_[{path, options.native}] = {read, digest_of_files(*read)};
  return read;
}

// A back end that could not be opened, or whose devices have all failed, is tried again.
std::vector<Device*> RequestStream::devices_of(const Backend& backend) {
  constexpr Seconds between_tries{1};
  const auto scheduler = schedulers_.find(&backend);
  const bool has_failed = scheduler != schedulers_.end() && scheduler->second->has_failed();
  if (has_failed) {
    scheduler->second->drain();
    schedulers_.erase(scheduler);
  }
  Clock::time_point& opened_at = opened_at_.try_emplace(&backend, Clock::now()).first->second;
  if (has_failed || (Clock::now() - opened_at > between_tries && pool_.models(backend).empty())) {
    pool_.close(backend);
    opened_at = Clock::now();
  }
  return pool_.all(backend);
}

Rules RequestStream::rules_for(const Request& request, const fs::path& file, Pending& pending) {
  const auto& [catalogue, contest] = contest_with(request.suite);
  const bool native =
      request.problem_rules.empty() ? catalogue.has_native_rules() : request.problem_rules == "native";
  if (!request.problem.empty()) pending.problem = problem_at(request.problem, {native, contest.python});
  pending.of_operator =
      std::make_unique<OperatorRules>(pending.problem ? rules_of_problem(*pending.problem, contest)
                                                      : rules_of_operator(request, file, catalogue, contest));
  OperatorRules* of_operator = pending.of_operator.get();
  read_entry_rules(request.contest_keys, of_operator->for_entries);
  if (const YamlNode* limits = request.contest_keys.find("limits")) {
    pending.contest = std::make_unique<Contest>(contest);
    read_limits(*limits, pending.contest->limits);
  }
  take_in_variants(*of_operator, request.variants);
  for (const std::string& variant : request.variants) {
    if (!contains(of_operator->variants, variant))
      throw InputError(unknown_name("variant", variant, of_operator->variants));
  }
  return {pending.contest ? pending.contest.get() : &contest,
          of_operator,
          {.mode = request.mode.value_or(Mode::all), .seed = request.seed, .only_variants = request.variants}};
}

std::vector<const Backend*> RequestStream::backends_for(const Request& request, const fs::path& file) const {
  std::vector<const Backend*> backends = backends_of(file);
  std::erase_if(backends, [&](const Backend* backend) {
    return std::ranges::count(settings_.backends, backend) == 0 ||
           (!request.backend.empty() && backend->name != request.backend);
  });
  const auto is_asked_for = [&](const Backend* backend) { return backend->name == request.backend; };
  if (!request.backend.empty() && std::ranges::none_of(settings_.backends, is_asked_for))
    throw InputError(fmt::format("'backend' is {}, and this batch judges on {}", request.backend,
                                 either_of(settings_.backends)));
  if (backends.empty())
    throw InputError(fmt::format("{} is judged on {}, which the request or the batch leaves out", file.string(),
                                 either_of(backends_of(file))));
  return backends;
}

Scheduler& RequestStream::scheduler_of(const Backend& backend) {
  std::unique_ptr<Scheduler>& scheduler = schedulers_[&backend];
  if (!scheduler) {
    scheduler = std::make_unique<Scheduler>(
        pool_.all(backend), static_cast<Workload&>(*this), observer_,
        ScheduleOptions{.groups_by_operator = true, .recent_reference = settings_.with_reference});
  }
  return *scheduler;
}

// A result is remembered before it stops being pending, so a duplicate finds it in one place or the other.
void RequestStream::enqueue(Assignment assignment, Pending pending, Scheduler& scheduler) {
  const std::size_t tag = assignment.tag;
  {
    const std::scoped_lock lock(mutex_);
    const auto same = std::ranges::find_if(pending_, [&](const auto& other) {
      return other.second.key == pending.key && other.second.name == pending.name &&
             other.second.second_look == pending.second_look;
    });
    if (same != pending_.end()) {
      ++unanswered_;
      return same->second.waiting.push_back(pending.waiting.front());
    }
  }
  if (const auto remembered = settings_.force || pending.second_look.is_wanted()
                                  ? std::nullopt
                                  : recall_result(pending.key, assignment.submission))
    return answer(pending.waiting.front(), *remembered, true);
  {
    const std::scoped_lock lock(mutex_);
    ++unanswered_;
    pending.scheduler = &scheduler;
    pending_.emplace(tag, std::move(pending));
  }
  scheduler.add({std::move(assignment)});
}

std::vector<RequestStream::WaitingRequest> RequestStream::take_waiting(std::size_t tag) {
  std::unique_lock lock(mutex_);
  const auto done = pending_.extract(tag);
  if (!done) return {};
  unanswered_ -= done.mapped().waiting.size();
  answered_.notify_all();
  const auto needed_since = pending_.empty() ? cache::FileClock::now() : pending_.begin()->second.since;
  lock.unlock();
  try {
    cache::release_before(needed_since);
  } catch (const std::system_error& error) {
    observer_.warn(std::string("the cache could not be trimmed: ") + error.what());
  }
  return std::move(done.mapped().waiting);
}

void RequestStream::answer(const WaitingRequest& waiting_request, const RememberedResult& result, bool cached,
                           const Document& more_keys) {
  const auto [entry, log] = result_for(waiting_request.submission, result);
  const std::optional<double> speedup = speedup_of(entry);
  Document reply{{"id", waiting_request.id},
                 {"verdict", name_of(entry.status.verdict)},
                 {"reason", entry.status.reason},
                 {"speedup", speedup ? Document(*speedup) : Document()},
                 {"cached", cached},
                 {"log", log},
                 {"entry", to_document(entry)}};
  reply.update(more_keys);
  const std::scoped_lock lock(reply_mutex_);
  reply_(reply);
}

void RequestStream::review(const Assignment& assignment, JudgeResult& result, Device& device,
                           Observer& /*observer*/) {
  std::unique_lock lock(mutex_);
  Pending& pending = pending_.at(assignment.tag);
  lock.unlock();
  if (pending.second_look.is_wanted())
    pending.more_keys =
        settings_.take_second_look(pending.second_look, assignment.submission, assignment.rules, result, device);
}

// Once, and from its building on, since that starts a fork server that has been killed anew.
bool RequestStream::try_again(const Assignment& assignment) {
  std::unique_lock lock(mutex_);
  const auto pending = pending_.find(assignment.tag);
  if (pending == pending_.end() || std::exchange(pending->second.has_been_tried_again, true)) return false;
  Scheduler& scheduler = *pending->second.scheduler;
  lock.unlock();
  Assignment again = assignment;
  again.submission.program = nullptr;
  scheduler.add({std::move(again)});
  return true;
}

// The entry is answered as it will be read back, so that a remembered reply has the same digits.
void RequestStream::finish(const Assignment& assignment, const JudgeResult& result) {
  if (summarize(result.entry).has_judge_error() && try_again(assignment)) return;
  const RememberedResult judged{parse_entry(to_yaml(result.entry), "the entry"),
                                printable(result.compile_log, true) + result.run_log};
  std::unique_lock lock(mutex_);
  const std::string key = pending_.at(assignment.tag).key;
  const Document more_keys = pending_.at(assignment.tag).more_keys;
  const bool is_second_look = pending_.at(assignment.tag).second_look.is_wanted();
  lock.unlock();
  try {
    // Asking for feedback must not change a reward.
    if (!is_second_look || !recall_result(key, assignment.submission)) remember_result(key, judged);
  } catch (const std::system_error& error) {
    observer_.warn(std::string("a result could not be remembered: ") + error.what());
  }
  bool cached = false;
  for (const WaitingRequest& waiting_request : take_waiting(assignment.tag))
    answer(waiting_request, judged, std::exchange(cached, true), more_keys);
}

void RequestStream::fail(const Assignment& assignment, const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& cause) {
    const bool is_mistake = dynamic_cast<const InputError*>(&cause) != nullptr;
    if (!is_mistake && try_again(assignment)) return;
    for (const WaitingRequest& waiting_request : take_waiting(assignment.tag))
      refuse(waiting_request.id, cause.what());
  }
}

}  // namespace opjudge
