// The tables of `opjudge baseline`.
#include "cli/baseline_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace opjudge::cli {
namespace {

std::string agreement_text(const Agreement& agreement) {
  using Kind = Agreement::Kind;
  const std::map<Kind, std::string> texts{
      {Kind::neither_ran, "-"},       {Kind::one_checked, "checked"},
      {Kind::identical, "identical"}, {Kind::close, fmt::format("agree to {:.0e}", agreement.difference)},
      {Kind::failed, "FAILED"},       {Kind::inputs_differ, "FAILED: the inputs differ"}};
  return texts.at(agreement.kind);
}

double gigaflops(const BaselineResult& result, double time_us) { return result.work / time_us / 1000; }

std::string size_label(const Case& subject) {
  Strings parts;
  for (const Parameter& p : subject.parameters)
    parts.push_back(p.word.empty() ? p.name + "=" + format_count(p.value) : p.word);
  return join(parts, " ");
}

// Each cause once, with all that it applies to.
class Notes {
 public:
  void add(const BaselineCell& cell, const std::string& what) {
    const Status& status = cell.result.status;
    if (!status.reason.empty()) subjects_[{cell.backend, status.reason}].push_back(cell.device.empty() ? "" : what);
  }
  std::string text() const {
    std::string text;
    for (auto [key, subjects] : subjects_) {
      std::erase(subjects, "");
      text += "  " +
              printable(subjects.empty() ? key.second
                                         : fmt::format("{} on {}: {}", join(subjects), key.first, key.second)) +
              "\n";
    }
    return text;
  }

 private:
  std::map<std::pair<std::string, std::string>, Strings> subjects_;
};

std::string speed_table(const BaselineReport& report, const Palette& palette) {
  Strings headings{"operator", "variant", "case", ">CPU ms", ">GPU ms", ">speed-up"};
  if (report.queued) headings.insert(headings.end(), {">CPU async", ">GPU async", ">speed-up"});
  headings.emplace_back("results");
  Table table(headings);
  Notes notes;
  for (const BaselineRow& row : report.rows) {
    Strings cells{row.operator_name, row.variant, size_label(row.cpu.subject)};
    for (const auto time : {&BaselineResult::time_us, &BaselineResult::queued_us}) {
      if (time == &BaselineResult::queued_us && !report.queued) continue;
      for (const BaselineCell* cell : {&row.cpu, &row.gpu})
        cells.push_back(cell->measured() ? figure(cell->result.*time / 1000) : "-");
      cells.push_back(row.cpu.measured() && row.gpu.measured()
                          ? figure(row.cpu.result.*time / row.gpu.result.*time) + "x"
                          : "-");
    }
    cells.push_back(agreement_text(row.agreement()));
    table.add(cells, row.agreement().failed() ? Ink::red : Ink::plain);
    for (const BaselineCell* cell : {&row.cpu, &row.gpu}) notes.add(*cell, row.operator_name + " " + row.variant);
  }
  Strings devices{report.rows.at(0).cpu.device, report.rows[0].gpu.device};
  std::erase(devices, "");
  return palette.paint(Ink::bold, "The references on " + join(devices, " and ")) + "\n" + table.render(palette) +
         notes.text();
}

std::string gemm_table(const BaselineReport& report, const Palette& palette, bool queued) {
  Strings headings{"device", ">size"};
  for (const std::string& variant : report.surveyed_variants) headings.push_back(">" + variant);
  Table table(headings);
  Notes notes;
  for (const std::vector<BaselineCell>& row : report.survey) {
    Strings cells{row.at(0).device.empty() ? row[0].backend : row[0].device,
                  std::to_string(row[0].subject.parameters.at(0).value)};
    for (std::size_t i = 0; i < row.size(); ++i) {
      const BaselineResult& result = row[i].result;
      const char* otherwise = result.status.failed() ? "FAILED" : "not supported";
      cells.push_back(row[i].measured() ? figure(gigaflops(result, queued ? result.queued_us : result.time_us))
                                        : otherwise);
      notes.add(row[i], report.surveyed_variants[i]);
    }
    table.add(cells);
  }
  return "\n" + palette.paint(Ink::bold, queued ? "GEMM in GFLOP/s, async" : "GEMM in GFLOP/s") + "\n" +
         table.render(palette) + (queued == report.queued ? notes.text() : "");
}

Document cell_document(const BaselineCell& cell, bool queued) {
  const BaselineResult& result = cell.result;
  Document document{{"backend", cell.backend},
                    {"device", cell.device},
                    {"verdict", name_of(result.status.verdict)},
                    {"reason", result.status.reason}};
  if (!cell.measured()) return document;
  document["time_us"] = rounded(result.time_us);
  if (queued) document["async_us"] = rounded(result.queued_us);
  document["throughput"] = rounded(gigaflops(result, result.time_us));
  document["calls"] = result.calls;
  return document;
}

}  // namespace

std::string baseline_text(const BaselineReport& report, const Palette& palette) {
  std::string text = speed_table(report, palette);
  if (report.survey.empty()) return text;
  return text + gemm_table(report, palette, false) + (report.queued ? gemm_table(report, palette, true) : "");
}

Document baseline_document(const BaselineReport& report) {
  const bool queued = report.queued;
  Document document{{"format", 1}, {"operators", Document::array()}, {"gemm", Document::array()}};
  for (const BaselineRow& row : report.rows) {
    const bool both = row.cpu.measured() && row.gpu.measured();
    document["operators"].push_back(
        {{"operator", row.operator_name},
         {"variant", row.variant},
         {"case", to_document(row.cpu.subject)},
         {"cpu", cell_document(row.cpu, queued)},
         {"gpu", cell_document(row.gpu, queued)},
         {"speedup", both ? Document(rounded(row.cpu.result.time_us / row.gpu.result.time_us)) : Document()},
         {"results", agreement_text(row.agreement())}});
  }
  for (const std::vector<BaselineCell>& row : report.survey) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      Document cell{{"variant", report.surveyed_variants[i]}, {"size", row[i].subject.parameters.at(0).value}};
      cell.update(cell_document(row[i], queued));
      document["gemm"].push_back(std::move(cell));
    }
  }
  return document;
}

}  // namespace opjudge::cli
