// The service's commands, in a build that lacks its libraries.
#include "base/errors.hpp"
#include "cli/command.hpp"

namespace opjudge::cli {
namespace {

class AbsentCommand final : public Command {
 public:
  void declare(Flags& flags) override { flags.allow_anything(); }

  Exit run(const Flags& /*flags*/) override {
    throw Unavailable(
        "this opjudge was built without the service, which needs POCO, libarchive and SQLite; "
        "scripts/setup installs them");
  }
};

}  // namespace

void move_uploads_into_record(const fs::path& results) {
  throw Unavailable(results.string() +
                    " was served by release 0.1.0; open it once with an opjudge that was built with the service");
}

PeriodsOfMembers periods_of_members(const fs::path& /*results*/) { return {}; }

std::shared_ptr<Command> backup_command() { return std::make_shared<AbsentCommand>(); }
std::shared_ptr<Command> export_command() { return std::make_shared<AbsentCommand>(); }
std::shared_ptr<Command> serve_command() { return std::make_shared<AbsentCommand>(); }
std::shared_ptr<Command> status_command() { return std::make_shared<AbsentCommand>(); }
std::shared_ptr<Command> submit_command() { return std::make_shared<AbsentCommand>(); }
std::shared_ptr<Command> team_command() { return std::make_shared<AbsentCommand>(); }

}  // namespace opjudge::cli
