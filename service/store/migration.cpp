// Copies the uploads of a database of version 1 into the record.
#include "service/store/migration.hpp"

#include "base/parallel.hpp"
#include "base/serialize.hpp"
#include "harness/results/public_view.hpp"

namespace opjudge::service {
namespace {

constexpr const char* name_in_messages = "the service's database";

FileContents files_of_upload(Database& database, const std::string& number) {
  FileContents files;
  for (Strings& row : database.execute("SELECT path, text FROM files WHERE number = ?", {number}))
    files[row[0]] = std::move(row[1]);
  return files;
}

// That release judged a file only on the first back end that it fits. What it has judged stays as it was.
void narrow_to_judged_backends(const TeamHistory& history, SubmissionRecord& upload) {
  Strings judged;
  for (const JudgingSummary* judging : history.judgings_of(upload)) {
    if (judging->had_device) judged.push_back(judging->backend());
  }
  if (!judged.empty())
    std::erase_if(upload.backends, [&](const std::string& backend) { return !contains(judged, backend); });
}

// An upload that was given up without a judging has none to copy, and so is due again.
void copy_history(Database& database, const Record& record, const Strings& key) {
  const TeamHistory history = record.history(key[0], key[1]);
  for (const Strings& row : database.execute(
           "SELECT number, record FROM submissions WHERE team = ? AND operator = ? AND ranked = ?", key)) {
    const std::string& number = row[0];
    SubmissionRecord upload;
    read_value(parse_yaml(row[1], name_in_messages), upload);
    upload.upload = std::stoull(number);
    narrow_to_judged_backends(history, upload);
    write_submission(record.path(), upload, files_of_upload(database, number));
    if (!history.judgings_of(upload).empty()) continue;
    for (const Strings& stored :
         database.execute("SELECT entry, compile_log, run_log FROM judgings WHERE number = ?", {number})) {
      Judging judging{parse_entry(stored[0], name_in_messages), stored[1], stored[2]};
      if (judging.entry.submission == upload.id()) record.add_unranked(std::move(judging));
    }
  }
}

}  // namespace

void copy_uploads_into_record(Database& database, const fs::path& results) {
  const StoredRules rules = read_stored_rules(results).value_or(StoredRules{});
  const Record ranked(RecordReader(results), rules);
  const Record tests(RecordReader(tests_folder(results)), rules);
  const std::vector<Strings> keys = database.execute("SELECT DISTINCT team, operator, ranked FROM submissions");
  in_parallel(keys.size(),
              [&](std::size_t i) { copy_history(database, keys[i][2] == "1" ? ranked : tests, keys[i]); });
  for (const Strings& row : database.execute("SELECT value FROM settings WHERE name = 'lifted freeze'"))
    lift_freeze(results, row[0]);
}

}  // namespace opjudge::service
