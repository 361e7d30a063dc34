// Judges a list of submissions on one device.
#include "harness/queue/scheduler/scheduler.hpp"

namespace opjudge {
namespace {

class ResultsByTag final : public Workload {
 public:
  explicit ResultsByTag(std::size_t count) : results(count) {}

  void finish(const Assignment& assignment, const JudgeResult& result) override {
    results.at(assignment.tag) = result;
  }

  std::vector<JudgeResult> results;
};

}  // namespace

std::vector<JudgeResult> judge_all(std::vector<Assignment> assignments, Device& device, Observer& observer,
                                   ScheduleOptions options) {
  for (std::size_t i = 0; i < assignments.size(); ++i) {
    assignments[i].model = device.model();
    assignments[i].tag = i;
  }
  ResultsByTag workload(assignments.size());
  options.build_first = true;
  schedule(std::move(assignments), {&device}, workload, observer, options);
  return std::move(workload.results);
}

}  // namespace opjudge
