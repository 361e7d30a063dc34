// Turns uploaded files into a submission's sources. Each function throws Refusal.
#pragma once

#include "harness/contest/contest.hpp"
#include "harness/judge/submission.hpp"
#include "service/uploads/refusal.hpp"

namespace opjudge::service {

inline constexpr std::size_t most_uploaded_files = 500;

struct UploadedFile {
  std::string path;
  std::string bytes;
};

struct Upload {
  std::vector<UploadedFile> files;  // or one archive
  std::string operator_name;        // may be empty if a file's name shows it
  bool ranked = true;
  bool wants_profile = false;  // only if it is not ranked
};

struct UploadedEntry {
  const OperatorRules* rules = nullptr;
  Strings backends;  // best first
  Sources sources;
};

// If its one file is an archive, the files in that take its place.
void unpack_if_archive(Upload& upload, Bytes limit);

// Of one that is unpacked. `backends` are those that the service may judge on.
UploadedEntry read_upload(const Upload& upload, const Catalogue& catalogue, const Contest& contest,
                          const Strings& backends);

}  // namespace opjudge::service
