// Times a reference by itself. It is trusted, so one checked call stands for all on the same inputs.
#include "harness/referee/baseline.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "harness/referee/plugin.hpp"
#include "harness/referee/stopping_rule.hpp"
#include "harness/tasks/checks/workspace.hpp"

namespace opjudge {
namespace {

// Runs of elements from the start, the middle and the end of each output.
std::vector<double> sample_outputs(const Plan& plan, const Trial& trial) {
  std::vector<double> sample;
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const Buffer& buffer = plan.buffers[i];
    if (buffer.role == Role::input) continue;
    const std::size_t width = buffer.element_bytes;
    const std::size_t run = std::min<std::size_t>(buffer.size(), 1024);
    const std::size_t last = buffer.size() - run;
    for (const std::size_t first : {std::size_t{0}, last / 2, last}) {
      const std::vector<std::byte> bytes =
          to_host(trial.in<std::byte>(static_cast<int>(i)) + first * width, run * width);
      for (std::size_t j = 0; j < run; ++j) sample.push_back(buffer.read(&bytes[j * width]));
    }
  }
  return sample;
}

BaselineResult measure(const BaselineJob& request, const Task& task, const Plan& plan,
                       const CacheEvictor& evictor) {
  const auto& [job, repeats] = request;
  LoadedObject* reference = load_reference(job.reference_object, job.variant);
  if (reference == nullptr) return {.status = {Verdict::unsupported, "the reference has no such variant"}};
  Workspace workspace({plan}, Workspace::Kind::own);
  Trial trial = make_trial(job, job.ranked.at(0), 0);
  workspace.lay_out(plan, trial);
  task.fill(trial);
  workspace.seal(trial);
  BaselineResult result{.work = static_cast<double>(plan.work), .input_digest = workspace.digest(true)};

  const Report first = reference->call(trial, true);
  if (first.kind == Report::Kind::out_of_memory) throw OutOfMemory(first.message());
  if (first.kind != Report::Kind::done) return {.status = {Verdict::unsupported, first.message()}};
  if (const Finding finding = task.check(trial); finding.wrong())
    return {.status = {Verdict::wrong_answer, finding.mistake}};
  result.output_digest = workspace.digest(false);
  result.output_sample = sample_outputs(plan, trial);

  const auto time_of = [&](int count) {
    evictor.evict();
    const Report report = reference->call(trial, true, count);
    if (report.kind != Report::Kind::done) throw std::runtime_error("the reference failed: " + report.message());
    return Microseconds{report.microseconds};
  };
  StoppingRule times(0, 0);
  // The first call is a warm-up, unless it is so long that warming up is lost in it.
  Seconds spent{0};
  if (const Microseconds time{first.microseconds}; time > repeats.patience) times.add(spent = time);
  while (std::cmp_less(times.count(), repeats.count) && spent <= repeats.patience) {
    const Microseconds time = time_of(1);
    times.add(time);
    spent += time;
  }
  result.calls = static_cast<int>(times.count());
  result.time_us = std::max(times.median().count(), 0.001);
  if (repeats.queued) result.queued_us = time_of(result.calls).count() / result.calls;
  return result;
}

}  // namespace

BaselineResult time_baseline(const BaselineJob& request, const DeviceContext& context) {
  const std::unique_ptr<Task> task = load_plugin(request.job.plugin, request.job.variant);
  const Plan plan = task->plan(request.job.ranked.at(0));
  const Bytes needed{memory_needed(plan)};
  const Bytes available = std::min(device::free_memory(), request.repeats.memory_limit);
  BaselineResult too_large{
      .status = {Verdict::skipped,
                 fmt::format("it needs about {} of memory, and {} is available; try a smaller --size",
                             format_bytes(needed), format_bytes(available))}};
  try {
    return needed > available ? too_large : measure(request, *task, plan, context.evictor);
  } catch (const OutOfMemory&) {
    return too_large;
  }
}

}  // namespace opjudge
