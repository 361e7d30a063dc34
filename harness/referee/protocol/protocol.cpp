// Messages between opjudge and a referee, as CBOR behind a length. Unlike JSON text, CBOR carries any path.
#include "harness/referee/protocol/protocol.hpp"

#include <sys/socket.h>

#include <cstring>

#include "base/serialize.hpp"
#include "harness/backends/activity_fields.hpp"

template <>
struct nlohmann::adl_serializer<opjudge::Seconds> {
  static void to_json(json& out, opjudge::Seconds value) { out = value.count(); }
  static void from_json(const json& in, opjudge::Seconds& value) { value = opjudge::Seconds{in.get<double>()}; }
};

namespace opjudge {

// The parts of an entry need no line here: scoring/entry/entry.hpp lists their fields.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceFacts, name, identity, architecture, memory, cache, driver)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, subject, finding, remedy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hello, unavailable, facts, timing, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Opened, obstacle_to_sharing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Noise, sources)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunnerTraits, compiles, needs_types, traces_itself)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, object, readable, runner, fork_server, files, environment, traits,
                                   interpreter, tool, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SizeRule, at_least, multiple_of, at_most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnChecks, version, cases, below_ranked, decoy_datasets, size_rules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, launch, plugin, interpreter, python_task, needs_large_pool,
                                   reference_object, variant, seed, unranked, ranked, datasets, data_files,
                                   tolerance, usual_tolerance, limits, timed, direct, sanitized, shares_device,
                                   stops_compilers, only_small, dump, dump_first, drawn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, fraction, label)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, result, implementation, output, usage, operator_mistake, was_crowded,
                                   had_room, waited)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Waiting, has_begun)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repeats, count, patience, queued, memory_limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BaselineJob, job, repeats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BaselineResult, status, work, time_us, queued_us, calls, input_digest,
                                   output_digest, output_sample)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Alternation, sides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AlternationResult::Times, subject, microseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AlternationResult, statuses, cases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProfileJob, job, for_profiler, built_files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, name, value, unit, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProfileResult, activities, obstacle, launch_us, moving_us, computing_us,
                                   counters, output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, bytes, brief, figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AuditJob, job)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AuditRow, spoiled, output, tried, let_through, first_case)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AuditResult, cases, rows, refused_right_answer, unchecked_weights,
                                   constant_outputs)

namespace {

template <std::size_t Index = 0>
Message decode_as(std::size_t kind, const nlohmann::json& body) {
  if constexpr (Index + 1 < std::variant_size_v<Message>) {
    if (kind != Index) return decode_as<Index + 1>(kind, body);
  }
  return body.get<std::variant_alternative_t<Index, Message>>();
}

template <class Transfer>
bool transfer_all(std::size_t size, Transfer transfer) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = transfer(done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return true;
}

bool receive_all(int socket, void* data, std::size_t size) {
  return transfer_all(
      size, [&](std::size_t done) { return recv(socket, static_cast<char*>(data) + done, size - done, 0); });
}

}  // namespace

bool Channel::send(const Message& message) const {
  const nlohmann::json body = std::visit([](const auto& content) { return nlohmann::json(content); }, message);
  std::string bytes(sizeof(std::uint64_t), '\0');
  nlohmann::json::to_cbor(nlohmann::json::array({message.index(), body}), bytes);
  const std::uint64_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  return transfer_all(bytes.size(), [&](std::size_t done) {
    return ::send(socket_.get(), bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
  });
}

void Channel::set_patience(Seconds patience) const {
  const timeval limit{static_cast<time_t>(patience.count()), 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

std::optional<Message> Channel::receive() const {
  std::uint64_t size = 0;
  if (!receive_all(socket_.get(), &size, sizeof size)) return std::nullopt;
  std::string bytes(size, '\0');
  if (!receive_all(socket_.get(), bytes.data(), size)) return std::nullopt;
  const nlohmann::json framed = nlohmann::json::from_cbor(bytes);
  return decode_as(framed.at(0).get<std::size_t>(), framed.at(1));
}

}  // namespace opjudge
