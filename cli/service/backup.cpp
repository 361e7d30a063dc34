// opjudge backup: packs a results folder with all that it needs.
#include "service/store/backup.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/results/results.hpp"
#include "service/store/database.hpp"

namespace opjudge::cli {
namespace {

class BackupCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("DIR", folder_);
    flags.operand("FILE", file_);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    if (!service::Database::exists_in(folder_)) require_results(folder_);
    if (fs::is_directory(file_) || !(lowercase(file_).ends_with(".tar.gz") || lowercase(file_).ends_with(".tgz")))
      throw InputError(file_ + ": the backup is a file whose name ends in .tar.gz");
    prepare_folder("FILE", fs::absolute(file_).parent_path());
    upgrade_results(folder_);
    Console console;
    const std::size_t files = service::write_backup(folder_, file_, console);
    output_.print(fmt::format("Wrote {}, with {} files\n", printable(file_), files),
                  {{"file", printable(file_)}, {"files", files}});
    return Exit::success;
  }

 private:
  std::string folder_, file_;
  Output output_;
};

}  // namespace

std::shared_ptr<Command> backup_command() { return std::make_shared<BackupCommand>(); }

}  // namespace opjudge::cli
