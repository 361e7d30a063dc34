// Decides whether a submission counts: by the contest's times, its quota, and whether it is a retry.
#pragma once

#include "service/intake/upload.hpp"
#include "service/store/submissions.hpp"
#include "service/store/teams.hpp"

namespace opjudge::service {

struct Admission {
  StoredSubmission submission;
  bool is_retry = false;  // then it is the one that was stored earlier
};

// Stores it, or throws Refusal.
Admission admit(Database& database, const Contest& contest, const Team& team, const UploadedEntry& entry,
                bool ranked, Moment arrival);

}  // namespace opjudge::service
