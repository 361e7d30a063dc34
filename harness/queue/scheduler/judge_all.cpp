// Judges a list of submissions in order, on one device.
#include "harness/queue/scheduler/scheduler.hpp"

namespace opjudge {
namespace {

class ResultsInOrder final : public Workload {
 public:
  void finish(const Assignment& /*assignment*/, const JudgeResult& result) override { results.push_back(result); }

  std::vector<JudgeResult> results;
};

}  // namespace

std::vector<JudgeResult> judge_all(std::vector<Assignment> assignments, Device& device, Observer& observer) {
  for (Assignment& assignment : assignments) assignment.model = device.model();
  ResultsInOrder workload;
  schedule(std::move(assignments), {&device}, workload, observer, {.in_order = true, .build_first = true});
  return std::move(workload.results);
}

}  // namespace opjudge
