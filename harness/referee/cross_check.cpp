// Checks the checker: on small cases, against both the reference and the plain CPU oracle.
#include "harness/referee/cross_check.hpp"

#include "harness/referee/plugin.hpp"
#include "harness/tasks/checks/workspace.hpp"

namespace opjudge {
namespace {

[[noreturn]] void disagree(const Trial& trial, const std::string& how) {
  throw std::runtime_error("the operator contradicts itself at " + trial.subject.label() + ": " + how);
}

}  // namespace

HostBuffers outputs_of(const Plan& plan, const Trial& trial) {
  HostBuffers outputs(plan.buffers.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (plan.buffers[i].role == Role::input) continue;
    outputs[i] = to_host(static_cast<const std::byte*>(trial.buffers[i]), plan.buffers[i].bytes);
  }
  return outputs;
}

HostBuffers oracle_outputs(const Task& task, const Plan& plan, const Trial& trial) {
  Trial on_host = trial;
  HostBuffers buffers(plan.buffers.size());
  HostBuffers originals(plan.buffers.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const bool in_place = plan.buffers[i].role == Role::in_place;
    buffers[i] = to_host(static_cast<const std::byte*>(in_place ? trial.originals[i] : trial.buffers[i]),
                         plan.buffers[i].bytes);
    if (in_place) originals[i] = buffers[i];
    if (plan.buffers[i].role == Role::output) std::ranges::fill(buffers[i], std::byte{0xa5});
    on_host.buffers[i] = buffers[i].data();
    on_host.originals[i] = originals[i].data();
  }
  task.oracle(on_host);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (plan.buffers[i].role == Role::input) buffers[i].clear();
  }
  return buffers;
}

HostBuffers reference_outputs(LoadedObject& reference, const Plan& plan, const Trial& trial) {
  Trial apart = trial;
  std::vector<Scratch<std::byte>> storage;
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    const Buffer& buffer = plan.buffers[i];
    if (buffer.role != Role::input) apart.buffers[i] = storage.emplace_back(buffer.bytes).data();
    if (buffer.role == Role::in_place) copy_bytes(apart.buffers[i], trial.originals[i], buffer.bytes);
  }
  if (const Report report = reference.call(apart, false); report.kind != Report::Kind::done)
    throw std::runtime_error("the reference failed: " + report.message());
  return outputs_of(plan, apart);
}

CrossCheck::CrossCheck(const Task& task, const std::string& reference_object, const std::string& variant)
    : task_(task), reference_(load_reference(reference_object, variant)) {}

bool CrossCheck::is_small(const Plan& plan) {
  return total_bytes(plan) <= (std::size_t{1} << 20U) && plan.work <= 10'000'000;
}

void CrossCheck::prepare(const Plan& plan, const Trial& trial) {
  HostBuffers truth = oracle_outputs(task_, plan, trial);
  compare_with_reference(plan, trial, truth, true);
  prepared_[{trial.random.key, trial.random.stream}] = plan.exact ? std::move(truth) : HostBuffers{};
}

void CrossCheck::confirm(const Plan& plan, const Trial& trial, const Finding& finding) {
  auto prepared = prepared_.extract({trial.random.key, trial.random.stream});
  const HostBuffers truth = prepared ? std::move(prepared.mapped()) : oracle_outputs(task_, plan, trial);
  if (plan.exact && finding.wrong() == (outputs_of(plan, trial) == truth)) {
    disagree(trial, finding.wrong() ? "its check refuses the oracle's answer: " + finding.mistake
                                    : "its check accepts an answer that is not the oracle's");
  }
  // An exact answer that has passed was the oracle's.
  if (!prepared) compare_with_reference(plan, trial, truth, !plan.exact || finding.wrong());
}

void CrossCheck::compare_with_reference(const Plan& plan, const Trial& trial, const HostBuffers& truth,
                                        bool check_truth) {
  // The same inputs, with outputs that the submission cannot reach.
  Trial apart = trial;
  std::vector<Scratch<std::byte>> storage;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    if (plan.buffers[i].role != Role::input) apart.buffers[i] = storage.emplace_back(to_device(truth[i])).data();
  }
  if (check_truth) {
    const Finding on_truth = task_.check(apart);
    if (on_truth.wrong()) disagree(trial, "its check refuses the oracle's answer: " + on_truth.mistake);
  }
  if (reference_ == nullptr) return;

  for (std::size_t i = 0; i < truth.size(); ++i) {
    const std::size_t bytes = plan.buffers[i].bytes;
    if (plan.buffers[i].role == Role::in_place) copy_bytes(apart.buffers[i], trial.originals[i], bytes);
    if (plan.buffers[i].role == Role::output)
      copy_bytes(apart.buffers[i], std::vector(bytes, std::byte{0x5a}).data(), bytes);
  }
  if (const Report report = reference_->call(apart, false); report.kind != Report::Kind::done) {
    disagree(trial, "its reference failed: " + report.message());
  }
  if (plan.exact && outputs_of(plan, apart) == truth) return;
  const Finding on_reference = task_.check(apart);
  if (on_reference.wrong()) disagree(trial, "its check refuses the reference's answer: " + on_reference.mistake);
  if (plan.exact) disagree(trial, "its reference and its oracle give different answers");
}

}  // namespace opjudge
