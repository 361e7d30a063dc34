// A team's grades as they are now, for its own page.
#pragma once

#include "scoring/record/grading.hpp"
#include "service/contest/service.hpp"

namespace opjudge::service {

// It reads only the histories that have changed since the last call. Any thread may use it.
class LiveGrades {
 public:
  explicit LiveGrades(Service& service) : service_(service), changes_(service.folder()->path()) {}

  // For each operator that the team has sent or has an adjusted grade for: `operator`, `grade` and `note`,
  // `out_of` if it has a scale, and `submission` if one earns it. With several models of device, it is of the first
  // back end's.
  Document of(const std::string& team);

 private:
  void catch_up();

  Service& service_;
  std::mutex mutex_;
  ChangeReader changes_;
  FolderPointer folder_;  // whose rules the grader has
  std::optional<Grader> grader_;
};

}  // namespace opjudge::service
