// opjudge profile: what a submission's kernels take, and where a call's time goes.
#include "harness/inspect/profile.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/kernel_report.hpp"
#include "harness/inspect/vectorizer.hpp"
#include "scoring/reports/text_report.hpp"

namespace opjudge::cli {
namespace {

std::string shape_text(const std::array<int, 3>& shape) {
  return fmt::format("{}", fmt::join(shape.begin(), shape.end() - (shape[2] > 1 ? 0 : shape[1] > 1 ? 1 : 2), "x"));
}

// Equal launches are added up, in the order of their first.
void add_activities(const std::vector<Activity>& activities, double call_us, std::string& text,
                    Document& document) {
  std::vector<std::pair<Activity, int>> totals;
  document["activities"] = Document::array();
  for (Activity activity : activities) {
    activity.start_us -= activities.front().start_us;
    if (activity.kind == "kernel") activity.name = readable_name(activity.name);
    document["activities"].push_back({{"kind", activity.kind},
                                      {"name", activity.name},
                                      {"start_us", rounded(activity.start_us)},
                                      {"time_us", rounded(activity.time_us)},
                                      {"share", rounded(activity.time_us / call_us)},
                                      {"bytes", activity.bytes}});
    if (activity.kind == "kernel")
      document["activities"].back().update({{"grid", activity.grid}, {"block", activity.block}});
    const auto alike = std::ranges::find_if(totals, [&](const auto& total) {
      return total.first.name == activity.name && total.first.grid == activity.grid &&
             total.first.bytes == activity.bytes;
    });
    if (alike == totals.end()) {
      totals.emplace_back(activity, 1);
    } else {
      alike->first.time_us += activity.time_us;
      ++alike->second;
    }
  }
  Table table({">start us", "what", "name", ">times", ">time us", ">of call", ">grid", ">block", ">bytes"});
  for (const auto& [total, count] : totals) {
    const bool kernel = total.kind == "kernel";
    table.add({fmt::format("{:.1f}", total.start_us), total.kind, total.name, std::to_string(count),
               figure(total.time_us), fmt::format("{:.0f}%", 100 * total.time_us / call_us),
               kernel ? shape_text(total.grid) : "", kernel ? shape_text(total.block) : "",
               total.bytes == 0 ? "" : format_bytes(Bytes{total.bytes}) + (kernel ? " shared" : "")});
  }
  if (!totals.empty()) text += table.render(Output::palette());
}

void add_loops(const std::vector<LoopReport>& loops, std::string& text, Document& document) {
  Table table({"loop at", "vectorized", "why not"});
  for (const LoopReport& loop : loops) {
    table.add({fmt::format("{}:{}", loop.file, loop.line),
               loop.vector_bytes > 0 ? fmt::format("yes, {} bytes at a time", loop.vector_bytes) : "no",
               printable(loop.obstacle)});
    document["loops"].push_back({{"file", loop.file},
                                 {"line", loop.line},
                                 {"vectorized", loop.vector_bytes > 0},
                                 {"vector_bytes", loop.vector_bytes},
                                 {"reason", printable(loop.obstacle)}});
  }
  if (!loops.empty()) text = table.render(Output::palette());
}

// Python's compilers make no report, so there they are those of the kernels that ran.
std::vector<KernelResources> resources_of(const Profile& profile) {
  std::vector<KernelResources> kernels = profile.program->kernels;
  for (const ProfiledCall& call : profile.calls) {
    for (const ProfiledKernel& kernel : call.kernels) {
      const bool is_known = std::ranges::count(kernels, kernel.resources.symbol, &KernelResources::symbol) > 0;
      if (kernel.first.own && !is_known && profile.program->kernels.empty()) kernels.push_back(kernel.resources);
    }
  }
  return kernels;
}

Document report_call(const ProfiledCall& call, Console& console, std::string& text) {
  const CaseResult& timed = call.timed;
  text += fmt::format("\n{}\n  {} us",
                      Output::palette().paint(Ink::bold, call.variant + " at " + timed.subject.label()),
                      figure(timed.time_us));
  Document document{
      {"variant", call.variant}, {"case", to_document(timed.subject)}, {"time_us", rounded(timed.time_us)}};
  if (timed.no_floor) {
    text += ". There is no floor, since the operator does not say how much work it needs.\n";
  } else {
    text += fmt::format(", which is {} of the floor's speed. The floor is {} us, bound by {}{}.\n",
                        share_text(timed.share_of_floor()), figure(timed.floor_us),
                        call.bound == FloorBound::launch ? "the " : "", name_of(call.bound));
    document.update({{"floor_us", rounded(timed.floor_us)},
                     {"of_floor", rounded(timed.share_of_floor())},
                     {"bound", name_of(call.bound)}});
  }
  if (!call.timeline.obstacle.empty()) console.warn("no timeline: " + call.timeline.obstacle);
  add_activities(call.timeline.activities, timed.time_us, text, document);
  return document;
}

class ProfileCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.toggle("--static", only_static_, "Only the compiler's report, which needs no device");
    flags.toggle("--assembly", with_assembly_, "Show the machine code of its own kernels");
    options_.declare_architecture(flags);
    counters_.declare(flags);
    options_.declare(flags);
    flags.excludes("--static", "--assembly");
  }

  Exit run(const Flags& /*flags*/) override {
    OneFile one(options_);
    const Target target = only_static_ ? one.target_at_hand() : one.device().target();
    const Profile found = only_static_ ? compile(one, target) : measure(one);
    const std::vector<KernelResources> kernels = resources_of(found);
    std::string text = !kernels.empty()                          ? resources_table(kernels, Output::palette())
                       : only_static_ && target.backend->is_host ? "A file for the CPU has no kernels.\n"
                                                                 : "";
    Document document{{"format", 1},
                      {"backend", target.backend->name},
                      {"kernels", resources_document(kernels)},
                      {"calls", Document::array()},
                      {"reason", found.status.reason}};
    if (found.program->can_run()) add_loops(report_loops(one.submission(), one.rules, target), text, document);
    for (const ProfiledCall& call : found.calls) {
      document["calls"].push_back(report_call(call, one.console, text));
      if (counters_.wanted) counters_.add({{"", call.job}}, one, text, document["calls"].back());
      if (!with_assembly_) continue;
      text += "\n" + call.assembly;
      document["calls"].back()["assembly"] = call.assembly;
    }
    if (!found.status.accepted())
      text += fmt::format("{}: {}\n", name_of(found.status.verdict), printable(found.status.reason));
    one.console.clear();
    options_.output.print(text, document);
    return exit_for(found.status.verdict);
  }

 private:
  static Profile compile(OneFile& one, const Target& target) {
    auto [status, program] = one.compile(one.submission(), target);
    return {status, std::make_shared<const Program>(std::move(program))};
  }

  Profile measure(OneFile& one) const {
    const Backend& backend = one.device().backend();
    if (options_.cases.empty()) one.of_operator = only_largest_cases(one.of_operator, backend);
    warn_if_unconfined(one.rules, one.console);
    return profile(one.submission(), one.rules, one.device(), one.console);
  }

  OneFileOptions options_;
  CounterOptions counters_;
  bool only_static_ = false;
  bool with_assembly_ = false;
};

}  // namespace

CommandEntry profile_command() {
  return {"profile", "Show each kernel's registers and spills, a call's timeline, and hardware counters",
          "opjudge profile submissions/house/topk_pair.cu --case 'n=2^27 k=32 order=ascending' --counters",
          std::make_shared<ProfileCommand>()};
}

}  // namespace opjudge::cli
