// A command of the command line. It declares its flags, and once they are parsed, calls the library and prints.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "cli/flags.hpp"
#include "scoring/record/grading.hpp"

namespace opjudge::cli {

enum class Exit : unsigned char { success = 0, rejected = 1, bad_input = 2, judge_failed = 3 };

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Flags& flags) = 0;
  virtual Exit run(const Flags& flags) = 0;
};

struct CommandEntry {
  std::string name;
  std::string summary;
  std::string example;
  std::shared_ptr<Command> command;
};

CommandEntry audit_command();
CommandEntry baseline_command();
CommandEntry batch_command();
CommandEntry board_command();
CommandEntry cache_command();
CommandEntry check_command();
CommandEntry compare_command();
CommandEntry completion_command();
CommandEntry doctor_command();
CommandEntry final_command();
CommandEntry history_command();
CommandEntry init_command();
CommandEntry list_command();
CommandEntry manual_command();
CommandEntry new_command();
CommandEntry new_operator_command();
CommandEntry probe_command();
CommandEntry profile_command();
CommandEntry rejudge_command();
CommandEntry replay_command();
CommandEntry run_command();
CommandEntry score_command();
CommandEntry slurm_task_command();
CommandEntry tune_command();

// From service/, or where its libraries are missing, from service/absent/.
void move_uploads_into_record(const fs::path& results);
PeriodsOfMembers periods_of_members(const fs::path& results);  // as its rosters have had them
std::shared_ptr<Command> backup_command();
std::shared_ptr<Command> export_command();
std::shared_ptr<Command> serve_command();
std::shared_ptr<Command> status_command();
std::shared_ptr<Command> submit_command();
std::shared_ptr<Command> team_command();

// In the order of the help.
inline std::vector<CommandEntry> all_commands() {
  return {list_command(),
          new_command(),
          run_command(),
          {"submit", "Send a file to a contest's service, and wait for the verdict",
           "opjudge submit reduce_sum.cu --server http://localhost:8080 --token TOKEN", submit_command()},
          {"status", "Show your team's submissions to a contest's service, or one of them", "opjudge status",
           status_command()},
          compare_command(),
          tune_command(),
          profile_command(),
          probe_command(),
          batch_command(),
          init_command(),
          {"team", "Give out tokens for a served contest: ACTION is add, import, list or revoke",
           "opjudge team import results roster.csv", team_command()},
          {"serve", "Take submissions over HTTP, and judge them into a results folder",
           "opjudge serve results --listen 127.0.0.1:8080", serve_command()},
          {"export", "Write a row for each team, for a grade book", "opjudge export results --grades grades.csv",
           export_command()},
          {"backup", "Pack a results folder with all that it needs, also while it is served",
           "opjudge backup results cup.tar.gz", backup_command()},
          score_command(),
          board_command(),
          history_command(),
          rejudge_command(),
          final_command(),
          check_command(),
          replay_command(),
          baseline_command(),
          doctor_command(),
          new_operator_command(),
          audit_command(),
          cache_command(),
          slurm_task_command(),
          completion_command(),
          manual_command()};
}

// Parses the command line and runs the command. Throws InputError for bad usage.
Exit run_command_line(int argc, char** argv);

// What a command declares, for the man page and for completion.
std::vector<FlagFacts> flags_of(const CommandEntry& entry);

}  // namespace opjudge::cli
