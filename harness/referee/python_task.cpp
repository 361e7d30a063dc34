// An operator in Python.
#include "harness/referee/python_task.hpp"

#include <nlohmann/json.hpp>

#include "harness/referee/plugin.hpp"

namespace opjudge {
namespace {

using Json = nlohmann::json;

// The exported functions have no other way to them.
void (*python_answerer)(const char* question) = nullptr;
std::string python_answer;

Json ask_python(const char* question, Json arguments = Json::object()) {
  if (python_answerer == nullptr) throw std::logic_error("this referee does not run in a Python interpreter");
  arguments["question"] = question;
  python_answer = R"({"failure": "the interpreter gave no answer"})";
  python_answerer(arguments.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
  Json answer = Json::parse(python_answer);
  if (answer.contains("mistake")) throw OperatorMistake(answer.at("mistake").get<std::string>());
  if (answer.contains("cannot_run")) throw CannotRunHere(printable(answer.at("cannot_run").get<std::string>()));
  if (answer.contains("failure")) throw std::runtime_error(answer.at("failure").get<std::string>());
  return answer;
}

Json json_of(const Case& subject) {
  Json parameters = Json::object();
  for (const Parameter& one : subject.parameters)
    parameters[one.name] = one.word.empty() ? Json(one.value) : Json(one.word);
  return {{"parameters", parameters}, {"dataset", subject.dataset}, {"label", subject.label()}};
}

std::uint64_t seed_from(Random random) {
  const Words words = random.block(0);
  return (std::uint64_t{words.x} << 32U | words.y) >> 1U;
}

std::size_t bytes_in_role(const Plan& plan, Role role) {
  std::size_t bytes = 0;
  for (const Buffer& buffer : plan.buffers) bytes += buffer.role == role ? buffer.bytes : 0;
  return bytes;
}

}  // namespace

PythonTask::PythonTask(const Job& job, const DeviceFacts& facts) : job_(job), memory_(facts.memory) {
  if (!job.data_files.empty())
    throw OperatorMistake(
        "an operator in Python takes no .npy data from a contest; let its make_inputs load the file");
  const std::vector<DeviceFacts> devices = device::list();
  const auto number = std::ranges::find(devices, facts.identity, &DeviceFacts::identity) - devices.begin();
  const Json settings = Json::parse(job.python_task);
  writable_inputs_ =
      ask_python("begin", {{"settings", settings}, {"device_number", number}, {"tolerance", job.tolerance}})
          .at("writable_inputs");
}

PythonTask::~PythonTask() { python_answerer(R"({"question": "end"})"); }

// Python keeps the types and the shapes. Here a buffer is only bytes.
Plan PythonTask::plan(const Case& subject) const {
  const Json answer = ask_python("plan", {{"case", json_of(subject)}, {"memory", count_of(memory_)}});
  if (answer.contains("needs")) return {.check_bytes = answer.at("needs")};
  Plan plan{.operations = answer.at("operations")};
  for (const Json& buffer : answer.at("buffers")) {
    plan.buffers.push_back(buffer_of<std::uint8_t>(printable(buffer.at("name").get<std::string>()).c_str(),
                                                   buffer.at("is_input") ? Role::input : Role::output,
                                                   buffer.at("bytes").get<std::size_t>()));
  }
  plan.work = std::max<std::size_t>(answer.at("elements").get<std::size_t>(), 1);
  const std::size_t inputs = bytes_in_role(plan, Role::input);
  if (!answer.at("has_floor")) plan.unread_bytes = inputs;
  const int width = answer.at("element_bytes");
  plan.arithmetic = width <= 2 ? Arithmetic::f16 : width == 4 ? Arithmetic::f32 : Arithmetic::f64;
  const std::size_t peak =
      std::max(answer.at("reference_bytes").get<std::size_t>(), bytes_in_role(plan, Role::output));
  reference_bytes_[total_bytes(plan)] = peak;
  plan.check_bytes = inputs + peak + peak / 4;
  return plan;
}

// The pool is to hold all that the reference allocates in a call, if that leaves the two processes enough.
Workspace::Options PythonTask::workspace_options(const std::vector<Plan>& plans, bool shared) const {
  ask_python("free_memory");
  if (!shared || !device::has_own_memory()) return {writable_inputs_};
  std::size_t wanted = count_of(mebibytes(256));
  for (const auto& [size, peak] : reference_bytes_) wanted += 2 * peak;
  std::size_t needed = 0;
  for (const Plan& plan : plans) needed = std::max(needed, total_bytes(plan) + 2 * plan.check_bytes);
  const std::size_t free = count_of(device::free_memory());
  return {writable_inputs_, std::min(wanted, (free - std::min(free, needed)) / 2)};
}

// The seed that the runner is told must reveal nothing of the other.
void PythonTask::draw(const Trial& trial, std::size_t number) const {
  const Random told = derive_random(job_.seed, job_.variant, "public " + trial.subject.label(), number);
  ask_python("draw", {{"case", json_of(trial.subject)},
                      {"seed", seed_from(trial.random.fork(0))},
                      {"public_seed", seed_from(told) >> 11U},  // it travels as a double
                      {"number", number}});
}

std::string PythonTask::fill(Trial& trial, Workspace& workspace) const {
  std::vector<std::uintptr_t> addresses(workspace.mappings().size());
  for (std::size_t i = 0; i < addresses.size(); ++i)
    addresses[i] = reinterpret_cast<std::uintptr_t>(trial.buffers[i]);
  const Json answer = ask_python("fill", {{"addresses", addresses}, {"pool_bytes", workspace.pool_bytes()}});
  for (const std::array<std::size_t, 3> place : answer.at("sampled"))
    workspace.also_sample(static_cast<const std::byte*>(trial.buffers[place[0]]) + place[1], place[2]);
  const Strings scalars = answer.at("scalars");
  for (std::size_t i = 0; i < scalars.size() && i < max_arguments; ++i)
    trial.scalars[i] = std::strtod(scalars[i].c_str(), nullptr);
  return answer.at("description");
}

PythonTask::Checked PythonTask::check(const std::string& returned) const {
  const Json answer = ask_python("check", {{"returned", returned}});
  return {{.mistake = shorten(printable(answer.at("wrong").get<std::string>()), 600),
           .tolerance_used = answer.at("tolerance_used")},
          answer.at("copied")};
}

void PythonTask::dump(const std::string& folder) const { ask_python("dump", {{"folder", folder}}); }

Json PythonTask::run_audit(const std::vector<Case>& with_spoiled_elements) const {
  const auto fits = [&](const Case& subject) { return memory_needed(plan(subject)) <= count_of(memory_); };
  Json ranked = Json::array();
  for (const Case& subject : job_.ranked) {
    if (!fits(subject)) continue;
    Json alike = Json::array({json_of(subject)});
    for (const std::string& dataset : job_.datasets) {
      if (dataset != subject.dataset) alike.push_back(json_of({subject.parameters, dataset}));
    }
    for (const Case& drawn : job_.drawn.cases) {
      if (drawn.parameters == subject.parameters) alike.push_back(json_of(drawn));
    }
    ranked.push_back(alike);
  }
  Json cases = Json::array();
  for (const Case& subject : with_spoiled_elements) {
    if (fits(subject)) cases.push_back(json_of(subject));
  }
  Json answer = ask_python("audit", {{"seed", job_.seed}, {"cases", cases}, {"ranked", ranked}});
  answer["cases"] = cases.size();
  return answer;
}

AuditResult PythonTask::audit() const {
  std::vector<Case> cases = job_.unranked;
  cases.insert(cases.end(), job_.ranked.begin(), job_.ranked.end());
  const Json answer = run_audit(cases);
  AuditResult result{answer.at("cases"), {}, printable(answer.at("refused_right_answer").get<std::string>())};
  for (const Json& row : answer.at("rows"))
    result.rows.push_back(
        {row.at("spoiled"), row.at("output"), row.at("tried"), row.at("let_through"), row.at("first_case")});
  return result;
}

bool PythonTask::passes_a_fixed_answer() const { return run_audit({}).at("fixed_answer_passes"); }

void PythonTask::fill(Trial& /*trial*/) const { throw std::logic_error("a call in Python must be drawn first"); }
Finding PythonTask::check(const Trial& /*trial*/) const {
  throw std::logic_error("a call in Python is checked by itself");
}
void PythonTask::oracle(const Trial& /*trial*/) const {
  throw std::logic_error("an operator in Python has no oracle");
}

}  // namespace opjudge

// For opjudge_referee/__main__.py, which then calls the referee's main().
extern "C" [[gnu::visibility("default")]] void opjudge_set_answerer(void (*answerer)(const char*)) {
  opjudge::python_answerer = answerer;
}

extern "C" [[gnu::visibility("default")]] void opjudge_set_answer(const char* answer) {
  opjudge::python_answer = answer;
}
