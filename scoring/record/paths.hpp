// Where things are in a results folder. All paths are relative to it.
#pragma once

#include "base/sha256.hpp"
#include "scoring/record/history.hpp"

namespace opjudge::record_path {

inline constexpr std::string_view deletion_extension = ".deleted";
inline constexpr std::string_view doubt_extension = ".doubted";
inline constexpr std::string_view drift_extension = ".drifted";
inline constexpr std::string_view rejudge_extension = ".rejudge";
inline constexpr const char* remeasurements = "remeasured";
inline constexpr const char* devices = "devices.yaml";
inline constexpr const char* locks = ".locks";

// entries/<device>/<team>/<operator>.yaml
inline fs::path entry(const std::string& device, const std::string& team, const std::string& operator_name) {
  return fs::path("entries") / path_component(device) / path_component(team) /
         (path_component(operator_name) + ".yaml");
}
inline fs::path entry(const Entry& of) { return entry(of.device, of.team, of.operator_name); }

inline fs::path judgings(const std::string& device, const std::string& team, const std::string& operator_name) {
  return fs::path("history") / path_component(device) / path_component(team) / path_component(operator_name);
}

inline std::string name_at(const std::string& timestamp, const std::string& hash) {
  return path_component((timestamp.empty() ? "undated" : replace_all(timestamp, ":", "")) + "-" + hash + ".yaml");
}

inline fs::path judging(const JudgingSummary& of) {
  const SubmissionRecord& submission = of.submission;
  return judgings(of.device, submission.team, submission.operator_name) /
         name_at(of.judged_at, sha256_of_parts({of.seed, submission.source.digest}).substr(0, 10));
}

inline fs::path submissions(const std::string& team, const std::string& operator_name) {
  return fs::path("submitted") / path_component(team) / path_component(operator_name);
}

inline fs::path submission(const SubmissionRecord& of) {
  return submissions(of.team, of.operator_name) /
         name_at(of.submitted_at, of.withdrawal ? "withdrawn-" + join(of.backends, "-") : of.id());
}

// The copy of a submission's or a contest's files.
inline fs::path sources(const std::string& digest) {
  return fs::path("sources") / path_component(digest.substr(0, 24));
}
inline fs::path main_source(const SourceFacts& source) {
  return sources(source.digest) / path_component(source.file);
}

}  // namespace opjudge::record_path
