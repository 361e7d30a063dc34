// Where a call's time goes.
#include "harness/inspect/profile.hpp"

#include <fmt/format.h>

#include "harness/inspect/assembly.hpp"
#include "harness/judge/seed.hpp"
#include "harness/judge/task_code.hpp"
#include "harness/runner/messages/messages.hpp"
#include "harness/sandbox/process/work_folder.hpp"

namespace opjudge {
namespace {

constexpr std::size_t most_kernels = 16;
constexpr std::size_t longest_assembly = 32 << 10;

FloorBound bound_of(const ProfileResult& floor) {
  if (floor.launch_us > std::max(floor.moving_us, floor.computing_us)) return FloorBound::launch;
  return floor.computing_us > floor.moving_us ? FloorBound::arithmetic : FloorBound::bytes;
}

// A runner's timeline is the submission's to forge, so no number of it is taken as it comes.
KernelResources resources_in(const Activity& launch, const Program& program, const std::string& architecture) {
  const auto reported = std::ranges::find(program.kernels, launch.name, &KernelResources::symbol);
  KernelResources resources =
      reported != program.kernels.end() ? *reported : KernelResources{launch.name, architecture};
  resources.registers = std::clamp(launch.registers, 0, 255);
  resources.shared_bytes = static_cast<int>(std::min<std::uint64_t>(launch.bytes, 1U << 20U));
  resources.bound_threads = 1;
  for (const int extent : launch.block) resources.bound_threads *= std::clamp(extent, 1, 1024);
  resources.bound_threads = std::min(resources.bound_threads, 1024);
  return resources;
}

std::vector<ProfiledKernel> longest_kernels(const std::vector<Activity>& activities, const Program& program,
                                            const std::string& architecture) {
  std::map<std::string, ProfiledKernel> by_name;
  for (const Activity& activity : activities) {
    if (activity.kind != "kernel") continue;
    ProfiledKernel& kernel = by_name.try_emplace(activity.name, ProfiledKernel{activity}).first->second;
    kernel.time_us += activity.time_us;
    ++kernel.launches;
  }
  std::vector<ProfiledKernel> kernels;
  kernels.reserve(by_name.size());
  for (auto& [name, kernel] : by_name) kernels.push_back(std::move(kernel));
  std::ranges::stable_sort(kernels, std::greater(), &ProfiledKernel::time_us);
  kernels.resize(std::min(kernels.size(), most_kernels));
  for (ProfiledKernel& kernel : kernels) kernel.resources = resources_in(kernel.first, program, architecture);
  return kernels;
}

// The compiler's own report, where there is one, tells spills from local arrays.
void add_assembly(ProfiledCall& call, const std::vector<fs::path>& files, bool has_report,
                  const Toolchain& toolchain) {
  for (ProfiledKernel& kernel : call.kernels) {
    KernelResources& resources = kernel.resources;
    const std::optional<Disassembly> code =
        disassemble_kernel(resources.symbol, resources.registers, files, toolchain);
    if (!code) continue;
    call.assembly +=
        fmt::format("{}:\n{}\n", readable_name(resources.symbol), shorten(code->text, longest_assembly / 2));
    if (has_report) continue;
    resources.stack_bytes = code->stack_bytes;
    resources.spill_stores = code->local_store_bytes;
    resources.spill_loads = code->local_load_bytes;
  }
}

}  // namespace

ProfiledCall look_inside(const Submission& submission, const Rules& rules, const std::string& variant,
                         const CaseResult& timed, LocalDevice& device) {
  ProfiledCall call{.variant = variant,
                    .timed = timed,
                    .job = job_of_one_case(submission, rules, variant, timed.subject, device)};
  const WorkFolder built;
  ProfileJob request{.job = call.job, .built_files = built.path()};
  Launch& launch = request.job.launch;
  launch.environment.push_back(fmt::format("{}=1", will_trace_variable));
  std::ranges::copy(device.toolchain().folders, std::back_inserter(launch.readable));
  call.timeline = device.referee().request<ProfileResult>(request, call.job);
  call.bound = bound_of(call.timeline);
  call.kernels = longest_kernels(call.timeline.activities, *submission.program, device.facts().architecture);

  const bool is_compiled_ahead = !launch.traits.compiles;
  if (device.backend().is_host) {
    if (is_compiled_ahead)
      call.assembly = disassemble_object(launch.object, rules.op().class_name, device.toolchain());
  } else {
    add_assembly(call, is_compiled_ahead ? std::vector<fs::path>{launch.object} : visible_children(built.path()),
                 is_compiled_ahead, device.toolchain());
  }
  call.assembly = shorten(printable(call.assembly, true), longest_assembly);
  return call;
}

Profile profile(const Submission& submission, Rules rules, LocalDevice& device, Observer& observer) {
  rules.options.mode = Mode::performance;
  const JudgeResult judged = judge(submission, rules, device, observer);
  Submission built = submission;
  built.program = judged.program;
  Profile result{judged.entry.status, judged.program};
  for (const VariantResult& variant : judged.entry.variants) {
    for (const CaseResult& timed : variant.cases)
      result.calls.push_back(look_inside(built, rules, variant.variant, timed, device));
  }
  return result;
}

OperatorRules only_largest_cases(const OperatorRules& rules, const Backend& backend) {
  OperatorRules largest = rules;
  largest.ranked.clear();
  for (const std::string& variant : rules.variants) {
    if (const std::vector<Case> cases = cases_for(rules.ranked, backend.name, variant); !cases.empty())
      largest.ranked.push_back({cases.back(), {}, {variant}});
  }
  return largest;
}

Job job_of_one_case(const Submission& submission, const Rules& rules, const std::string& variant,
                    const Case& subject, const Device& device) {
  Job job = blank_job(*rules.of_operator, variant,
                      rules.options.seed.empty() ? parse_seed("1") : rules.options.seed, device);
  job.launch = submission.program->variants.at(variant).launch;
  job.ranked = {subject};
  task_code_of(rules.op()).describe_to_referee(rules, device, job);
  job.limits = rules.limits_for(submission);
  job.timed = false;
  return job;
}

}  // namespace opjudge
