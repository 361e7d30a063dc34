// The copies of sources and contest files that a results folder keeps.
#include "harness/organize/kept_files.hpp"

#include <fmt/format.h>

#include "base/serialize.hpp"
#include "harness/contest/contest_file.hpp"
#include "scoring/record/paths.hpp"

namespace opjudge {
namespace {

// Beside contest.yaml, the files that it extends: extends.yaml lists them, and extends-N.yaml are their copies.
constexpr const char* kept_contest_name = "contest.yaml";
constexpr const char* list_of_extended = "extends.yaml";

std::string extended_name(std::size_t number) { return fmt::format("extends-{}.yaml", number + 1); }

}  // namespace

FileContents files_to_keep(const Sources& sources) {
  if (!sources.refusal.empty()) return {};
  FileContents files = sources.headers;
  files[path_component(sources.name)] = sources.text;
  return files;
}

Submission kept_submission(const fs::path& results, const SubmissionRecord& record, Bytes size_limit) {
  const fs::path file = results / record_path::main_source(record.source);
  if (!record.refusal.empty())
    return {record, {.name = record.source.file, .path = file, .refusal = record.refusal}};
  if (language_of(file) == nullptr || gather_sources({file}, mebibytes(1024)).digest() != record.source.digest)
    throw InputError(fmt::format("{}: the copy of {}'s {} is missing or damaged", file.string(), record.team,
                                 record.operator_name));
  Submission submission{record, gather_sources({file}, size_limit)};
  submission.sources.name = record.source.file;
  return submission;
}

void keep_contest(const Record& record, const Contest& contest) {
  if (contest.file().empty()) return;
  FileContents files{{kept_contest_name, contest.files.back().text}};
  Document list = Document::array();
  for (std::size_t i = 0; i + 1 < contest.files.size(); ++i) {
    files[extended_name(i)] = contest.files[i].text;
    list.push_back({{"path", printable(contest.files[i].path.string())}, {"suite", contest.files[i].suite}});
  }
  if (!list.empty()) files[list_of_extended] = to_yaml(list);
  record.keep_sources(contest.digest(), files);
}

Contest kept_contest(const fs::path& results, const RulesOrigin& origin, const std::string& suite,
                     Catalogue& catalogue) {
  if (!suite.empty() && !contains(suite_names, suite)) throw InputError(unknown_name("suite", suite, suite_names));
  if (origin.contest_file.empty()) return suite_contest(catalogue, suite.empty() ? "contest" : suite);
  const fs::path folder = results / record_path::sources(origin.contest_sha256);
  if (!fs::exists(folder / kept_contest_name)) return load_contest(catalogue, origin.contest_file, suite);
  std::vector<ContestFile> files;
  if (fs::exists(folder / list_of_extended)) {
    const YamlNode list = load_yaml(folder / list_of_extended);
    for (const YamlNode* item : list.items())
      files.push_back(
          {item->at("path").scalar(), read_file(folder / extended_name(files.size())), item->at("suite").scalar()});
  }
  files.push_back({origin.contest_file, read_file(folder / kept_contest_name), suite});
  return contest_from(catalogue, files);
}

void apply_limits(const RulesOrigin& origin, Contest& contest) {
  if (!origin.python.empty()) contest.python = origin.python;
  if (!origin.call_time.empty()) contest.limits.call_time = parse_duration(origin.call_time);
  if (!origin.memory.empty() && parse_bytes(origin.memory) != contest.limits.memory)
    contest.limits.set_memory(parse_bytes(origin.memory));
}

RulesOrigin origin_of(const Entry& entry) {
  const Provenance& provenance = entry.provenance;
  return {provenance.contest_file, provenance.contest_sha256, provenance.call_time, provenance.memory};
}

}  // namespace opjudge
