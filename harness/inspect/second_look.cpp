// A profile and the sanitizers' findings, as a reply has them.
#include "harness/inspect/second_look.hpp"

#include <nlohmann/json.hpp>

#include "harness/contest/case_filter.hpp"
#include "harness/inspect/counters.hpp"
#include "harness/inspect/profile.hpp"
#include "harness/inspect/sanitizers.hpp"

namespace opjudge {
namespace {

constexpr std::size_t longest_report = 8 << 10;

// Of that kernel's first launch. A counter's kernel is its launch's number, and then its name.
Document counters_of(const std::string& name, const std::vector<Counter>& counters) {
  Document values = Document::object();
  for (const Counter& counter : counters) {
    const std::string label = counter.label + (counter.unit.empty() ? "" : ", " + counter.unit);
    if (counter.kernel.substr(counter.kernel.find(' ') + 1) == name && !values.contains(label))
      values[label] = counter.value;
  }
  return values;
}

Document kernel_document(const ProfiledKernel& kernel, double call_us, const std::vector<Counter>& counters) {
  const KernelResources& resources = kernel.resources;
  const std::string name = readable_name(resources.symbol);
  const Occupancy occupancy = occupancy_of(resources);
  return {{"name", name},
          {"own", kernel.first.own},
          {"time_us", rounded(kernel.time_us)},
          {"share", rounded(kernel.time_us / call_us)},
          {"launches", kernel.launches},
          {"grid", kernel.first.grid},
          {"block", kernel.first.block},
          {"registers", resources.registers},
          {"stack_bytes", resources.stack_bytes},
          {"spill_store_bytes", resources.spill_stores},
          {"spill_load_bytes", resources.spill_loads},
          {"shared_bytes", resources.shared_bytes},
          {"occupancy", rounded(occupancy.share)},
          {"limited_by", occupancy.limit},
          {"counters", counters_of(name, counters)}};
}

void add_profile(const Submission& submission, const Rules& rules, const Entry& entry, LocalDevice& device,
                 Document& reply) {
  const auto timed =
      std::ranges::find_if(entry.variants, [](const VariantResult& one) { return !one.cases.empty(); });
  if (timed == entry.variants.end()) return;
  const CaseResult& largest = timed->cases.back();
  reply["assembly"] = "";  // first, since a new key would move the profile
  Document& profile = reply["profile"] = {{"variant", timed->variant},
                                          {"case", to_document(largest.subject)},
                                          {"time_us", rounded(largest.time_us)},
                                          {"floor_us", nullptr},
                                          {"bound", nullptr},
                                          {"kernels", Document::array()}};
  const ProfiledCall call = look_inside(submission, rules, timed->variant, largest, device);
  if (!largest.no_floor) profile.update({{"floor_us", rounded(largest.floor_us)}, {"bound", name_of(call.bound)}});
  reply["assembly"] = call.assembly;
  if (!call.timeline.obstacle.empty()) profile["no_kernels"] = shorten(call.timeline.obstacle, 600);
  std::vector<Counter> counters;
  try {
    counters = read_counters(call.job, device);
  } catch (const Unavailable& cause) {
    profile["no_counters"] = shorten(printable(cause.what()), 600);
  }
  // The CPU has no launches to tell apart.
  if (device.backend().is_host) {
    profile["kernels"].push_back({{"name", "the whole call"},
                                  {"time_us", rounded(largest.time_us)},
                                  {"share", 1},
                                  {"counters", counters_of("call", counters)}});
  }
  for (const ProfiledKernel& kernel : call.kernels)
    profile["kernels"].push_back(kernel_document(kernel, largest.time_us, counters));
}

Document sanitizer_document(const Submission& submission, Rules rules, LocalDevice& device) {
  const OperatorRules cases = only_unranked(*rules.of_operator);
  rules.of_operator = &cases;
  Observer silent;
  const SanitizedRun run = judge_sanitized(submission, rules, device, silent);
  Document document{{"findings", Document::array()}, {"report", shorten(run.report, longest_report)}};
  if (!run.fault.empty()) {
    document["findings"].push_back(run.fault);
  } else if (!run.entry.status.accepted()) {
    document["unfinished"] = run.entry.status.reason;
  }
  return document;
}

}  // namespace

Document take_second_look(SecondLook wanted, const Submission& submission, const Rules& rules,
                          const JudgeResult& judged, Device& device) {
  Document reply = Document::object();
  auto& local = dynamic_cast<LocalDevice&>(device);
  Submission built = submission;
  built.program = judged.program;
  if (!built.program->can_run() || !is_result(judged.entry.status.verdict)) return reply;
  try {
    if (wanted.profile) add_profile(built, rules, judged.entry, local, reply);
  } catch (const Unavailable& cause) {
    reply["profile"]["no_kernels"] = shorten(printable(cause.what()), 600);
  }
  try {
    // It would hang thirty times as long, and its kernel would keep all others from being timed.
    if (wanted.sanitize && judged.entry.status.verdict == Verdict::time_limit)
      throw Unavailable("it is not sanitized, since it passed the time limit");
    if (wanted.sanitize) reply["sanitizer"] = sanitizer_document(built, rules, local);
  } catch (const Unavailable& cause) {
    reply["sanitizer"] = {{"findings", Document::array()}, {"unfinished", shorten(printable(cause.what()), 600)}};
  }
  return reply;
}

}  // namespace opjudge
