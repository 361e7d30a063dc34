// opjudge export: a row for each team, for a grade book.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "service/store/grades.hpp"

namespace opjudge::cli {
namespace {

class ExportCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("DIR", folder_);
    flags.text({"--grades", "FILE", "The CSV file to write"}, file_);
    output_.declare(flags);
    flags.require("--grades");
  }

  Exit run(const Flags& /*flags*/) override {
    Console console;
    upgrade_results(folder_);
    const Document rows = service::read_grades(folder_, console);
    if (fs::is_directory(file_)) throw InputError("--grades: " + file_ + " is a folder");
    prepare_folder("--grades", fs::absolute(file_).parent_path());
    write_atomically(fs::absolute(file_), service::rows_to_csv(rows));
    output_.print(fmt::format("Wrote {}, with {} teams\n", printable(file_), rows.size()), rows);
    return Exit::success;
  }

 private:
  std::string folder_, file_;
  Output output_;
};

}  // namespace

std::shared_ptr<Command> export_command() { return std::make_shared<ExportCommand>(); }

}  // namespace opjudge::cli
