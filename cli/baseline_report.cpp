// The tables of `opjudge baseline`.
#include "cli/baseline_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace opjudge::cli {
namespace {

bool measured(const BaselineCell& cell) { return cell.result.ruling.accepted(); }

// Each side has already been held to the operator's tolerance, so on equal inputs the two agree.
std::string comparison(const BaselineRow& row) {
  if (!measured(row.cpu) || !measured(row.gpu)) {
    return row.cpu.result.ruling.failed() || row.gpu.result.ruling.failed() ? "FAILED"
           : measured(row.cpu) || measured(row.gpu)                         ? "checked"
                                                                            : "-";
  }
  const BaselineResult& a = row.cpu.result;
  const BaselineResult& b = row.gpu.result;
  if (a.input_digest != b.input_digest) return "FAILED: the inputs differ";
  if (a.output_digest == b.output_digest) return "identical";
  double difference = 0;
  double largest = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < a.output_sample.size(); ++i) {
    difference = std::max(difference, std::abs(a.output_sample[i] - b.output_sample.at(i)));
    largest = std::max(largest, std::abs(a.output_sample[i]));
  }
  return fmt::format("agree to {:.0e}", difference / largest);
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
    const Ruling& ruling = cell.result.ruling;
    if (!ruling.reason.empty()) subjects_[{cell.backend, ruling.reason}].push_back(cell.device.empty() ? "" : what);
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
        cells.push_back(measured(*cell) ? figure(cell->result.*time / 1000) : "-");
      cells.push_back(
          measured(row.cpu) && measured(row.gpu) ? figure(row.cpu.result.*time / row.gpu.result.*time) + "x" : "-");
    }
    cells.push_back(comparison(row));
    table.add(cells, cells.back().starts_with("FAILED") ? Ink::red : Ink::plain);
    for (const BaselineCell* cell : {&row.cpu, &row.gpu}) notes.add(*cell, row.operator_name + " " + row.variant);
  }
  Strings devices{report.rows.at(0).cpu.device, report.rows[0].gpu.device};
  std::erase(devices, "");
  return palette.paint(Ink::bold, "The default implementations on " + join(devices, " and ")) + "\n" +
         table.render(palette) + notes.text();
}

std::string gemm_table(const BaselineReport& report, const Palette& palette, bool queued) {
  Strings headings{"device", ">size"};
  for (const std::string& variant : report.gemm_variants) headings.push_back(">" + variant);
  Table table(headings);
  Notes notes;
  for (const std::vector<BaselineCell>& row : report.gemm) {
    Strings cells{row.at(0).device.empty() ? row[0].backend : row[0].device,
                  std::to_string(row[0].subject.parameters.at(0).value)};
    for (std::size_t i = 0; i < row.size(); ++i) {
      const BaselineResult& result = row[i].result;
      const char* otherwise = result.ruling.failed() ? "FAILED" : "not supported";
      cells.push_back(measured(row[i]) ? figure(gigaflops(result, queued ? result.queued_us : result.time_us))
                                       : otherwise);
      notes.add(row[i], report.gemm_variants[i]);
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
                    {"verdict", name_of(result.ruling.verdict)},
                    {"reason", result.ruling.reason}};
  if (!measured(cell)) return document;
  document["time_us"] = rounded(result.time_us);
  if (queued) document["async_us"] = rounded(result.queued_us);
  document["throughput"] = rounded(gigaflops(result, result.time_us));
  document["calls"] = result.calls;
  return document;
}

}  // namespace

std::string BaselineReport::text(const Palette& palette) const {
  std::string text = speed_table(*this, palette);
  if (!gemm.empty()) text += gemm_table(*this, palette, false) + (queued ? gemm_table(*this, palette, true) : "");
  return text;
}

Document BaselineReport::document() const {
  Document document{{"format", 1}, {"operators", Document::array()}, {"gemm", Document::array()}};
  for (const BaselineRow& row : rows) {
    const bool both = measured(row.cpu) && measured(row.gpu);
    document["operators"].push_back(
        {{"operator", row.operator_name},
         {"variant", row.variant},
         {"case", to_document(row.cpu.subject)},
         {"cpu", cell_document(row.cpu, queued)},
         {"gpu", cell_document(row.gpu, queued)},
         {"speedup", both ? Document(rounded(row.cpu.result.time_us / row.gpu.result.time_us)) : Document()},
         {"results", comparison(row)}});
  }
  for (const std::vector<BaselineCell>& row : gemm) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      Document cell{{"variant", gemm_variants[i]}, {"size", row[i].subject.parameters.at(0).value}};
      cell.update(cell_document(row[i], queued));
      document["gemm"].push_back(std::move(cell));
    }
  }
  return document;
}

bool BaselineReport::sound() const {
  const auto failed = [](const BaselineCell& cell) { return cell.result.ruling.failed(); };
  return std::ranges::any_of(rows, [](const BaselineRow& row) { return measured(row.cpu) || measured(row.gpu); }) &&
         std::ranges::none_of(rows, [](const BaselineRow& row) { return comparison(row).starts_with("FAILED"); }) &&
         std::ranges::none_of(gemm, [&](const auto& row) { return std::ranges::any_of(row, failed); });
}

}  // namespace opjudge::cli
