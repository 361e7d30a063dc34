// opjudge export: the grades for a grade book, or the sources for a plagiarism checker.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/results/results.hpp"
#include "service/store/grades.hpp"
#include "service/store/sources_export.hpp"

namespace opjudge::cli {
namespace {

class ExportCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("DIR", folder_);
    flags.text({"--grades", "FILE", "The CSV file to write"}, file_);
    flags.toggle("--per-person", per_person_, "With --grades: a row for each person of the roster, not each team");
    flags.text({"--sources", "DIR", "Write the files that stand to DIR/OPERATOR/TEAM/"}, sources_);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    if (file_.empty() && (sources_.empty() || per_person_))
      throw InputError("export needs --grades FILE, with --per-person or not, or --sources DIR");
    if (fs::is_directory(file_)) throw InputError("--grades: " + file_ + " is a folder");
    if (fs::exists(sources_) && !fs::is_empty(sources_))
      throw InputError("--sources: " + sources_ + " is not empty, and old files would mix with the new");
    upgrade_results(folder_);
    if (!file_.empty()) write_grades();
    if (!sources_.empty()) write_sources();
    return Exit::success;
  }

 private:
  void write_grades() const {
    Console console;
    const Document rows =
        service::read_grades(folder_, console, {}, per_person_ ? service::RowFor::person : service::RowFor::team);
    prepare_folder("--grades", fs::absolute(file_).parent_path());
    write_atomically(fs::absolute(file_), service::rows_to_csv(rows));
    output_.print(
        fmt::format("Wrote {}, with {}\n", printable(file_),
                    per_person_ ? counted(rows.size(), "person", "people") : counted(rows.size(), "team")),
        rows);
  }

  void write_sources() const {
    require_results(folder_);
    prepare_folder("--sources", sources_);
    const std::size_t entries = service::export_sources(folder_, sources_);
    if (file_.empty() || output_.is_table())
      output_.print(fmt::format("Wrote {}, with {}\n", printable(sources_), counted(entries, "entry", "entries")),
                    {{"entries", entries}});
  }

  std::string folder_, file_, sources_;
  bool per_person_ = false;
  Output output_;
};

}  // namespace

std::shared_ptr<Command> export_command() { return std::make_shared<ExportCommand>(); }

}  // namespace opjudge::cli
