// The submissions that the service has taken.
#include "service/store/submissions.hpp"

#include <fmt/format.h>

#include "base/serialize.hpp"
#include "scoring/entry/speedup.hpp"

namespace opjudge::service {
namespace {

StoredSubmission submission_of_row(const Strings& row) {
  StoredSubmission submission{.number = std::stoll(row[0]), .ranked = row[1] == "1", .content = row[2]};
  read_value(parse_yaml(row[3], "the service's database"), submission.record);
  if (const std::optional<Verdict> verdict = enum_named<Verdict>(row[4]))
    submission.result = {
        {*verdict, row[5]}, row[6].empty() ? std::nullopt : std::optional(std::stod(row[6])), row[7]};
  return submission;
}

}  // namespace

Result Result::of(const Entry& entry) { return {entry.ruling, speedup_of(entry), entry.provenance.judged_at}; }

std::vector<StoredSubmission> find_submissions(Database& database, const SubmissionFilter& filter) {
  std::string statement =
      "SELECT number, ranked, content, record, verdict, reason, speedup, judged_at FROM submissions WHERE TRUE";
  Strings values;
  const auto match = [&](const char* column, const std::string& value) {
    if (value.empty()) return;
    statement += fmt::format(" AND {} = ?", column);
    values.push_back(value);
  };
  match("id", filter.id);
  match("number", filter.number);
  match("team", filter.team);
  match("operator", filter.operator_name);
  if (filter.ranked) match("ranked", *filter.ranked ? "1" : "0");
  if (filter.only_unfinished) statement += " AND verdict = ''";
  std::vector<StoredSubmission> found;
  for (const Strings& row :
       database.execute(fmt::format("{} ORDER BY number DESC LIMIT {}", statement, filter.most), values))
    found.push_back(submission_of_row(row));
  std::ranges::reverse(found);
  return found;
}

void store_submission(Database& database, StoredSubmission& submission, const FileContents& files) {
  const SubmissionRecord& record = submission.record;
  database.transaction([&] {
    const std::string number = database.execute(
        "INSERT INTO submissions (id, team, operator, submitted_at, ranked, content, record) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING number",
        {record.id(), record.team, record.operator_name, record.submitted_at, submission.ranked ? "1" : "0",
         submission.content, to_yaml(document_of(record))})[0][0];
    for (const auto& [path, text] : files)
      database.execute("INSERT INTO files VALUES (?, ?, ?)", {number, path, text});
    submission.number = std::stoll(number);
  });
}

FileContents stored_files(Database& database, const StoredSubmission& submission) {
  FileContents files;
  for (Strings& row :
       database.execute("SELECT path, text FROM files WHERE number = ?", {std::to_string(submission.number)}))
    files[row[0]] = std::move(row[1]);
  return files;
}

void store_result(Database& database, const StoredSubmission& submission, const Result& result,
                  const Judging* judging) {
  const std::string number = std::to_string(submission.number);
  database.transaction([&] {
    database.execute("UPDATE submissions SET verdict = ?, reason = ?, speedup = ?, judged_at = ? WHERE number = ?",
                     {name_of(result.ruling.verdict), result.ruling.reason,
                      result.speedup ? fmt::format("{}", *result.speedup) : "", result.judged_at, number});
    if (judging != nullptr)
      database.execute("REPLACE INTO judgings VALUES (?, ?, ?, ?)",
                       {number, to_yaml(judging->entry), judging->compile_log, judging->run_log});
  });
}

std::optional<Judging> stored_judging(Database& database, const StoredSubmission& submission) {
  const std::vector<Strings> rows = database.execute(
      "SELECT entry, compile_log, run_log FROM judgings WHERE number = ?", {std::to_string(submission.number)});
  if (rows.empty()) return std::nullopt;
  return Judging{parse_entry(rows[0][0], "the service's database"), rows[0][1], rows[0][2]};
}

Strings counted_arrivals(Database& database, const std::string& team, const std::string& since) {
  Strings arrivals;
  for (const Strings& row :
       database.execute("SELECT submitted_at FROM submissions WHERE team = ? AND submitted_at > ? "
                        "AND verdict NOT IN ('judge_error', 'skipped') ORDER BY submitted_at",
                        {team, since}))
    arrivals.push_back(row[0]);
  return arrivals;
}

}  // namespace opjudge::service
