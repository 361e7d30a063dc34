// Decides whether an upload is taken: by the contest's times, its quota, and whether it is a retry.
#pragma once

#include "service/store/teams.hpp"
#include "service/uploads/upload.hpp"
#include "service/uploads/uploads.hpp"

namespace opjudge::service {

struct Admission {
  SubmissionRecord submission;
  bool is_test = false;
  bool is_retry = false;  // then it is the one that was taken earlier
};

// Returns once it is in the record, or throws Refusal. `backends` are those that the service may judge on. A team's
// uploads take turns, and none waits for another team's.
Admission admit(const ContestFolder& folder, const Strings& backends, Uploads& uploads, Database& database,
                const Team& team, Upload upload, Moment arrival);

}  // namespace opjudge::service
