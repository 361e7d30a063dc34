// opjudge init: starts a contest's folder.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/options.hpp"
#include "cli/output.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge::cli {
namespace {

class InitCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("DIR", folder_);
    output_.declare(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    const fs::path folder = folder_;
    const std::string name =
        printable((fs::absolute(folder) / "").lexically_normal().parent_path().filename().string());
    const fs::path pattern = layout::share() / "templates/contest";
    std::map<fs::path, std::string> files{
        {"contest.yaml", replace_all(read_file(pattern / "contest.yaml"), "NAME", Document(name).dump())},
        {"README.md", read_file(pattern / "README.md")},
        {".gitignore", "/results/\n/site/\ncompile_commands.json\n"}};
    const Catalogue catalogue;
    for (const char* extension : {".cpp", ".cu"}) {
      const fs::path starter = catalogue.at("reduce_sum").starter(extension, all_backends().front());
      files["submissions/example" / starter.filename()] = read_file(starter);
    }
    for (const auto& [file, text] : files) {
      if (fs::exists(folder / file))
        throw InputError((folder / file).string() + " exists already, and nothing was written");
    }
    prepare_folder("init", folder);
    for (const auto& [file, text] : files) write_atomically(folder / file, text);
    output_.print(fmt::format("Wrote a contest file, an example team and a README for contestants. Try\n"
                              "  cd {}\n  opjudge score submissions --out results\n"
                              "or, to take submissions over the network,\n  opjudge team add results my-team\n  "
                              "opjudge serve results\n",
                              printable(typed_form(folder))),
                  {{"format", 1}, {"folder", printable(folder.string())}});
    return Exit::success;
  }

 private:
  std::string folder_;
  Output output_;
};

}  // namespace

CommandEntry init_command() {
  return {"init", "Start a contest's folder, with rules, an example team and a README", "opjudge init spring-cup",
          std::make_shared<InitCommand>()};
}

}  // namespace opjudge::cli
