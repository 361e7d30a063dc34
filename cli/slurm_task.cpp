// opjudge slurm-task: what each task of `--slurm` runs on its node.
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/served_profile.hpp"
#include "harness/queue/slurm_job.hpp"

namespace opjudge::cli {
namespace {

class SlurmTaskCommand final : public Command {
 public:
  void declare(Flags& flags) override { flags.operand("FILE", file_); }

  Exit run(const Flags& /*flags*/) override {
    Console console;
    return run_slurm_task(file_, served_profile, console) ? Exit::success : Exit::judge_failed;
  }

 private:
  std::string file_;
};

}  // namespace

CommandEntry slurm_task_command() {
  return {"slurm-task", "Judge one task of a job that --slurm has submitted; the job runs this itself",
          "opjudge slurm-task results/slurm/JOB/0.yaml", std::make_shared<SlurmTaskCommand>()};
}

}  // namespace opjudge::cli
