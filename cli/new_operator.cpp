// opjudge new-operator: writes a working operator for an organizer to change.
#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "harness/contest/contest.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge::cli {
namespace {

// row_softmax becomes RowSoftmaxAlgorithm.
std::string class_name_for(const std::string& name) {
  std::string result;
  for (std::string word : split(name, '_')) {
    if (!word.empty()) word[0] = static_cast<char>(std::toupper(word[0]));
    result += word;
  }
  return result + "Algorithm";
}

class NewOperatorCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("NAME", name_);
    flags.operand("DIR", parent_);
    flags.choice({"--language", "NAME", "cpp, or python for a reference in PyTorch"}, language_, language_names);
  }

  Exit run(const Flags& /*flags*/) override {
    const std::string name = lowercase(name_);
    if (!is_identifier(name) || name.starts_with('_') || name.size() > 64) {
      throw InputError(
          fmt::format("'{}' cannot name an operator: use a letter, then up to 63 letters, digits and underscores",
                      shorten(name, 80)));
    }
    if (Catalogue().find(name) != nullptr) throw InputError("there is already a built-in operator named " + name);
    const fs::path folder = fs::path(parent_) / name;
    std::error_code failure;
    if (!fs::create_directories(folder, failure)) {
      throw InputError(folder.string() + ": " +
                       (failure ? failure.message() : "it exists already, and nothing was overwritten"));
    }
    const fs::path pattern =
        layout::share() / (language_ == "python" ? "templates/python_operator" : "templates/operator");
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(pattern)) {
      if (file.is_regular_file())
        write_atomically(folder / replace_all(file.path().lexically_relative(pattern), "NAME", name),
                         replace_all(replace_all(read_file(file), "template_function", name), "TemplateAlgorithm",
                                     class_name_for(name)));
    }
    // Unlike --operators, --problem also adds it to a contest.yaml that is in the current folder.
    const std::string starter = typed_form(folder / "starters" / (name + (language_ == "python" ? ".py" : ".cpp")));
    const bool is_in_contest = fs::exists("contest.yaml");
    fmt::print(
        "Wrote {}, which squares each element. Try it, then make it yours:\n  opjudge run {} --problem {}\n{}",
        printable(folder.string()), printable(starter), printable(typed_form(folder)),
        is_in_contest ? "To have it in contest.yaml, list it under `operator_dirs` and `operators`.\n" : "");
    return Exit::success;
  }

 private:
  std::string name_, parent_, language_;
};

}  // namespace

CommandEntry new_operator_command() {
  return {"new-operator", "Write a working operator of your own, as DIR/NAME",
          "opjudge new-operator softmax my-operators", std::make_shared<NewOperatorCommand>()};
}

}  // namespace opjudge::cli
