// The copies of submissions' files that a results folder keeps.
#include "harness/results/kept_files.hpp"

#include <fmt/format.h>

#include "scoring/record/paths.hpp"

namespace opjudge {

FileContents files_to_keep(const Sources& sources) {
  if (!sources.refusal.empty()) return {};
  FileContents files = sources.headers;
  files[path_component(sources.name)] = sources.text;
  return files;
}

bool has_sound_copy(const fs::path& results, const SubmissionRecord& record) {
  const fs::path file = results / record_path::main_source(record.source);
  return language_of(file) != nullptr && gather_sources({file}, mebibytes(1024)).digest() == record.source.digest;
}

Submission kept_submission(const fs::path& results, const SubmissionRecord& record, Bytes size_limit) {
  const fs::path file = results / record_path::main_source(record.source);
  if (!record.refusal.empty())
    return {record, {.name = record.source.file, .path = file, .refusal = record.refusal}};
  Submission submission{record};
  if (language_of(file) != nullptr) submission.sources = gather_sources({file}, size_limit);
  if (submission.sources.digest() != record.source.digest && !has_sound_copy(results, record))
    throw LostCopy(fmt::format("{}: the copy of {}'s {} is missing or damaged", file.string(), record.team,
                               record.operator_name));
  submission.sources.name = record.source.file;
  return submission;
}

}  // namespace opjudge
