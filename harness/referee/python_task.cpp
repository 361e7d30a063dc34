// An operator in Python. The referee then runs inside the user's interpreter, and puts questions to
// opjudge_referee/questions.py.
#include <complex>
#include <nlohmann/json.hpp>
#include <opjudge/types.hpp>

#include "base/text.hpp"
#include "harness/referee/loaded_task.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/referee/turns.hpp"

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

Json json_of(const std::vector<Case>& cases) {
  Json list = Json::array();
  for (const Case& subject : cases) list.push_back(json_of(subject));
  return list;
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

// Python keeps the shapes. An element of a type that is not listed here counts as its bytes.
Buffer buffer_from(const Json& described) {
  using Maker = Buffer (*)(const char*, Role, std::size_t);
  static const std::map<std::string, Maker> makers{
      {"float16", buffer_of<f16>},        {"bfloat16", buffer_of<bf16>},     {"float32", buffer_of<float>},
      {"float64", buffer_of<double>},     {"complex64", buffer_of<c64>},     {"complex128", buffer_of<c128>},
      {"bool", buffer_of<bool>},          {"int8", buffer_of<std::int8_t>},  {"int16", buffer_of<std::int16_t>},
      {"int32", buffer_of<std::int32_t>}, {"int64", buffer_of<std::int64_t>}};
  const auto known = makers.find(described.at("dtype"));
  const Maker make = known != makers.end() ? known->second : Maker{buffer_of<std::uint8_t>};
  const std::string name = printable(described.at("name").get<std::string>());
  Buffer buffer = make(name.c_str(), described.at("is_input") ? Role::input : Role::output, 0);
  buffer.bytes = described.at("bytes");
  return buffer;
}

Json json_of(const Returned& returned) {
  Json places = Json::array();
  for (const device::OutputPlace& place : returned.places)
    places.push_back({place.buffer, place.offset, place.rows, place.row_bytes, place.pitch});
  return {{"account", returned.account}, {"places", places}};
}

Arithmetic arithmetic_of_width(int bytes) {
  if (bytes <= 2) return Arithmetic::f16;
  return bytes == 4 ? Arithmetic::f32 : Arithmetic::f64;
}

// Only one may exist at a time.
class PythonTask final : public LoadedTask {
 public:
  PythonTask(const Job& job, const DeviceFacts& facts) : job_(job), memory_(facts.memory) {
    if (!job.data_files.empty())
      throw OperatorMistake(
          "an operator in Python takes no .npy data from a contest; let its make_inputs load the file");
    const std::vector<DeviceFacts> devices = device::list();
    const auto number = std::ranges::find(devices, facts.identity, &DeviceFacts::identity) - devices.begin();
    Json arguments{
        {"settings", Json::parse(job.python_task)}, {"device_number", number}, {"ranked", json_of(job.ranked)}};
    arguments["settings"].update({{"tolerance", job.tolerance}, {"checks_version", job.drawn.version}});
    const Json answer = ask_python("begin", arguments);
    returned_outputs_ = answer.at("returned_outputs");
    movable_buffers_ = answer.at("movable_buffers");
    has_estimated_floor_ = answer.at("has_estimated_floor");
    weight_bytes_ = answer.at("weight_bytes");
    notes_for_runner_ = answer.at("notes_for_runner");
  }
  PythonTask(const PythonTask&) = delete;
  PythonTask& operator=(const PythonTask&) = delete;
  ~PythonTask() override { python_answerer(R"({"question": "end"})"); }

  Plan plan(const Case& subject) const override {
    const Json answer = ask_python("plan", {{"case", json_of(subject)}, {"memory", count_of(memory_)}});
    if (answer.contains("needs")) return {.check_bytes = answer.at("needs")};
    Plan plan{.work = std::max<std::size_t>(answer.at("elements").get<std::size_t>(), 1),
              .operations = answer.at("operations"),
              .arithmetic = arithmetic_of_width(answer.at("element_bytes"))};
    for (const Json& buffer : answer.at("buffers")) plan.buffers.push_back(buffer_from(buffer));
    const std::size_t inputs = bytes_in_role(plan, Role::input);
    plan.unread_bytes = answer.at("unread_bytes");
    plan.unwritten_bytes = answer.at("unwritten_bytes");
    const std::size_t peak =
        std::max(answer.at("reference_bytes").get<std::size_t>(), bytes_in_role(plan, Role::output));
    reference_bytes_[total_bytes(plan)] = peak;
    reference_time_ = Seconds{answer.at("reference_seconds").get<double>()};
    plan.check_bytes = inputs + peak + peak / 4;
    return plan;
  }

  Seconds reference_time() const override { return reference_time_; }

  void require_checkable(const std::vector<Case>& ranked) const override {
    ask_python("require_checkable", {{"ranked", json_of(ranked)}});
  }

  // The pool is to hold the weights and all that the reference allocates in a call, if that leaves the two
  // processes enough.
  Workspace::Options workspace_options(const std::vector<Plan>& plans, Workspace::Kind kind) const override {
    ask_python("free_memory");
    if (kind != Workspace::Kind::shared || !device::has_own_memory() || !job_.launch.tool.empty())
      return {returned_outputs_, movable_buffers_};
    std::size_t wanted = count_of(mebibytes(256)) + weight_bytes_;
    for (const auto& [size, peak] : reference_bytes_) wanted += 2 * peak;
    if (job_.needs_large_pool) wanted *= 8;
    std::size_t needed = 0;
    for (const Plan& plan : plans) {
      const std::size_t of_buffers = total_bytes(plan) + (movable_buffers_ ? room_to_move(plan) : 0);
      needed = std::max(needed, of_buffers + 2 * plan.check_bytes);
    }
    const std::size_t free = count_of(device::free_memory());
    const std::size_t room = (free - std::min(free, needed)) / 2;
    if (job_.shares_device && room < wanted) throw Crowded();
    return {returned_outputs_, movable_buffers_, std::min(wanted, room)};
  }

  bool costs_about_its_floor() const override { return false; }
  bool has_estimated_floor() const override { return has_estimated_floor_; }

  void turn_to(std::size_t caller) override { caller_ = caller; }

  // The seed that the runner is told must reveal nothing of the other.
  void draw(Trial& trial, std::size_t number) override {
    const Random told = derive_random(job_.seed, job_.variant, "public " + trial.subject.label(), number);
    ask_python("draw", {{"case", json_of(trial.subject)},
                        {"seed", seed_from(trial.random.fork(0))},
                        {"public_seed", seed_from(told) >> 11U},  // it travels as a double
                        {"number", number},
                        {"runner", caller_}});
  }

  void fill(Trial& trial, Workspace& workspace) override {
    std::vector<std::uintptr_t> addresses(workspace.mappings().size());
    for (std::size_t i = 0; i < addresses.size(); ++i)
      addresses[i] = reinterpret_cast<std::uintptr_t>(trial.buffers[i]);
    const Json answer = ask_python("fill", {{"addresses", addresses}, {"pool_bytes", workspace.pool_bytes()}});
    const Strings scalars = answer.at("scalars");
    for (std::size_t i = 0; i < scalars.size() && i < max_arguments; ++i)
      trial.scalars[i] = std::strtod(scalars[i].c_str(), nullptr);
    description_ = answer.at("description");
  }

  std::string describe_sample_call() const override { return notes_for_runner_; }
  std::string describe_call(const Workspace& /*workspace*/) const override { return description_; }

  Checked check(const Trial& /*trial*/, const std::optional<Returned>& returned) override {
    const Json answer = ask_python("check", {{"returned", returned ? json_of(*returned) : Json()}});
    const std::string mistake = shorten(printable(answer.at("wrong").get<std::string>()), 600);
    return {{.mistake = mistake, .tolerance_used = answer.at("tolerance_used")},
            answer.at("copied"),
            answer.at("breaks_rule"),
            answer.at("quotes_entry")};
  }

  bool store_answer() const override { return ask_python("store_answer").at("stored"); }

  bool stored_answer_nearly_passes() const override {
    return ask_python("stored_answer_nearly_passes").at("passes");
  }

  void require_answerable(const Trial& /*trial*/) override { ask_python("run_reference"); }

  // The reference is all that it has.
  void cross_check(const Plan& /*plan*/, const Trial& /*trial*/, const Finding& /*finding*/) override {}
  void prepare_cross_check(const Plan& /*plan*/, Trial& /*trial*/, Workspace& /*workspace*/) override {}

  Strings unchecked_weights() const override { return ask_python("unchecked_weights").at("names"); }
  void write_right_outputs(const Plan& /*plan*/, const Trial& /*trial*/) override { ask_python("write_reference"); }
  void dump(const Plan& /*plan*/, const Trial& /*trial*/, bool /*answered*/) override {
    ask_python("dump", {{"folder", job_.dump}});
  }

 private:
  const Job& job_;
  Bytes memory_;
  bool returned_outputs_ = false;
  bool movable_buffers_ = false;
  bool has_estimated_floor_ = false;
  std::size_t weight_bytes_ = 0;
  mutable std::map<std::size_t, std::size_t> reference_bytes_;  // the reference's peak, by the plan's bytes
  mutable Seconds reference_time_{0};
  std::string notes_for_runner_;
  std::string description_;
  std::size_t caller_ = 0;
};

}  // namespace

std::unique_ptr<LoadedTask> load_python_task(const Job& job, const DeviceFacts& facts) {
  return std::make_unique<PythonTask>(job, facts);
}

}  // namespace opjudge

// For opjudge_referee/__main__.py, which then calls the referee's main().
extern "C" [[gnu::visibility("default")]] void opjudge_set_answerer(void (*answerer)(const char*)) {
  opjudge::python_answerer = answerer;
}

extern "C" [[gnu::visibility("default")]] void opjudge_set_answer(const char* answer) {
  opjudge::python_answer = answer;
}
