// opjudge profile: what a submission's kernels take, and where a call's time goes.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/kernel_report.hpp"
#include "scoring/text_report.hpp"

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
  if (!totals.empty()) text += table.render(palette_for(STDOUT_FILENO));
}

Document profile_case(const Arguments& arguments, OneFile& one, const Job& job, const CaseResult& timed,
                      std::string& text) {
  const auto seen = one.judge().referee().request<ProfileResult>(ProfileJob{job}, job);
  const std::string bound = seen.launch_us > std::max(seen.moving_us, seen.computing_us) ? "launch"
                            : seen.computing_us > seen.moving_us                         ? "arithmetic"
                                                                                         : "bytes";
  text += fmt::format("\n{}\n  {} us, which is {:.1f}% of the floor's speed. The floor is {} us, bound by {}{}.\n",
                      palette_for(STDOUT_FILENO).paint(Ink::bold, job.variant + " at " + timed.subject.label()),
                      figure(timed.time_us), 100 * timed.floor_us / timed.time_us, figure(timed.floor_us),
                      bound == "launch" ? "the " : "", bound);
  Document document{{"variant", job.variant},
                    {"case", to_document(timed.subject)},
                    {"time_us", rounded(timed.time_us)},
                    {"floor_us", rounded(timed.floor_us)},
                    {"of_floor", rounded(timed.floor_us / timed.time_us)},
                    {"bound", bound}};
  if (!seen.lack.empty()) one.console.warn("no timeline: " + seen.lack);
  add_activities(seen.activities, timed.time_us, text, document);
  if (arguments.counters) add_counters({{"", job}}, arguments, one, text, document);
  return document;
}

// Without --case, only each variant's last ranked case, which is its largest.
Event profiled_cases(const Arguments& arguments, const Event& whole, const std::string& backend) {
  Event event = whole;
  if (!arguments.cases.empty()) return event;
  event.ranked.clear();
  for (const std::string& variant : event.variants) {
    if (const std::vector<Case> cases = cases_for(whole.ranked, backend, variant); !cases.empty())
      event.ranked.push_back({cases.back(), {}, {variant}});
  }
  return event;
}

Exit profile(const Arguments& arguments) {
  const Output output(arguments);
  OneFile one(arguments);
  const Contender contender = one.contender();
  const Toolchain& toolchain = arguments.only_static ? one.toolchain_at_hand() : one.judge().toolchain();
  const Compiled compiled = compile_aloud(contender, one.event, toolchain, one.contest, one.console);
  std::string text = compiled.kernels.empty() ? "" : resources_table(compiled.kernels, palette_for(STDOUT_FILENO));
  Document document{{"format", 1},
                    {"backend", toolchain.backend},
                    {"kernels", resources_document(compiled.kernels)},
                    {"calls", Document::array()}};

  Entry entry;
  if (arguments.only_static) {
    entry.variants = results_of(compiled, one.event);
    if (text.empty() && toolchain.backend == "cpu") text = "A file for the CPU has no kernels.\n";
  } else {
    one.settings.mode = Mode::performance;
    if (!arguments.direct) one.judge().require_sharing();
    if (toolchain.backend != "cpu")
      one.console.warn("for its timeline the submission runs unconfined, with all of your rights");
    entry = one.judge()
                .judge(contender.team, profiled_cases(arguments, one.event, toolchain.backend), compiled,
                       one.contest, one.settings, unheard)
                .entry;
  }
  for (const VariantResult& variant : entry.variants) {
    for (const CaseResult& timed : variant.cases)
      document["calls"].push_back(profile_case(
          arguments, one,
          direct_job(one, variant.variant, timed.subject, compiled.variants.at(variant.variant).object), timed,
          text));
  }
  const Ruling ruling = overall_ruling(entry.variants);
  if (!ruling.accepted()) text += fmt::format("{}: {}\n", name_of(ruling.verdict), printable(ruling.reason));
  document["reason"] = ruling.reason;
  one.console.clear();
  output.print(text, document);
  return exit_for(ruling.verdict);
}

}  // namespace

Command profile_command() {
  return {
      .name = "profile",
      .summary = "Show each kernel's registers and spills, a call's timeline, and hardware counters",
      .example = "opjudge profile submissions/house/topk_pair.cu --case 'n=2^27 k=32 order=ascending' --counters",
      .operand = "FILE",
      .flags = one_file_flags({"--static", "--arch", "--counters", "--out"}),
      .run = profile};
}

}  // namespace opjudge::cli
