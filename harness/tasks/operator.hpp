// An operator as its operator.yaml describes it, and the catalogue of all that are known.
#pragma once

#include <deque>
#include <map>
#include <opjudge/case.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/yaml_input.hpp"
#include "harness/backends/backend.hpp"
#include "harness/tasks/draw_plan.hpp"
#include "harness/tasks/python_operator.hpp"

namespace opjudge {

inline const Strings language_names{"cpp", "python"};
inline const Strings suite_names{"smoke", "quick", "contest"};

struct ParameterSpec {
  std::string name;
  Strings choices;      // empty for a size
  std::string at_most;  // an earlier size that bounds this one; may be empty
  std::int64_t at_least = 1;
  std::int64_t greatest = std::numeric_limits<int>::max();  // `at_most` as a number
  std::int64_t multiple_of = 1;
};

// What another benchmark's problem has beyond an operator.
struct Problem {
  std::vector<Case> ranked;
  std::vector<Case> unranked;
  std::vector<Case> closing;     // checked after all that are timed
  std::string obstacle;          // a sentence on why it cannot be judged anywhere; usually empty
  bool has_fixed_cases = false;  // their parameters only name them, so that no other values make a case
  bool counts_in_fast_p = false;
  std::string level;            // see RankedOperator
  std::string seconds_by;       // see RankedOperator
  std::string run_files;        // a regular expression for its entries' names in a run, whose group is the team
  std::string entry_name;       // what an entry must define
  std::vector<fs::path> files;  // all that were read for it
};

struct ProblemOptions {
  bool native = false;
  std::string interpreter;  // empty for the user's usual one
};

struct Operator {
  std::string name;
  fs::path folder;
  bool built_in = false;
  std::string summary;
  std::string statement;
  std::string interface;
  std::string class_name;
  std::string unit;
  Strings variants;
  Strings optional_variants;  // those of them that are judged only where they are named
  std::vector<ParameterSpec> parameters;
  Strings datasets;           // enabled unless a contest says otherwise; the first is the default of a ranked case
  Strings optional_datasets;  // off unless a contest names them
  std::map<std::string, double> tolerance;
  Strings languages = language_names;  // that its entries may be in
  bool has_floor = true;
  YamlNode unranked;                     // cases, read against the datasets that a contest enables
  YamlNode cases;                        // an outside operator's ranked ones: a list, or a list for each suite
  YamlNode baseline;                     // one case; may be absent
  std::string digest;                    // of an outside operator's plug-in and adapter
  std::optional<DrawPlan> draw_plan;     // empty if only the listed cases are checked
  std::optional<PythonOperator> python;  // empty if it has a plug-in
  fs::path path;                         // of an outside one: the folder or file that it was read from
  std::optional<Problem> problem;        // empty unless it is another benchmark's
  std::string reference_digest;          // of an outside operator's references

  // Then its adapter is compiled with OPJUDGE_OPTIONAL_VARIANTS.
  bool has_optional_among(const Strings& names) const {
    return std::ranges::find_first_of(names, optional_variants) != names.end();
  }
  Strings all_datasets() const;    // that a contest may enable
  Strings known_datasets() const;  // those, and the ones for drawn cases
  int checks_version() const { return python || draw_plan ? latest_checks_version : 1; }
  // There may be no such file. For a GPU, one in starters/gpu/ comes first.
  fs::path starter(const std::string& extension, const Backend& backend) const {
    const fs::path for_gpus = folder / "starters/gpu" / (name + extension);
    return !backend.is_host && fs::exists(for_gpus) ? for_gpus : folder / "starters" / (name + extension);
  }
  // The same, by one of the `language_names`.
  fs::path starter_in(const std::string& language, const Backend& backend) const {
    return starter(language == "python" ? ".py" : backend.extension, backend);
  }
};

class Catalogue {
 public:
  Catalogue();  // of the built-in operators

  // Adds an operator's folder or another benchmark's problem, or each of those inside a folder. `name` is the path
  // as a contest file has it. Throws InputError.
  void add(const fs::path& path, const std::string& name = "");
  const Operator& add(Operator op);
  // The file to read for another of a contest's inputs, such as data.
  fs::path locate(const fs::path& path, const std::string& name);

  // What those calls have named, so that a results folder can keep copies.
  struct Input {
    enum class Kind : unsigned char { operators, file };

    Kind kind = Kind::operators;
    std::string name;
    fs::path path;
    std::vector<const Operator*> operators;
  };
  const std::vector<Input>& inputs() const { return inputs_; }

  using CopiesByName = std::map<std::string, std::vector<fs::path>>;
  enum class UseOfCopies : unsigned char { where_missing, always };
  struct Copies {
    CopiesByName of_operators;
    CopiesByName of_files;
    UseOfCopies use = UseOfCopies::where_missing;
  };
  void offer_copies(Copies copies) { copies_ = std::move(copies); }
  bool has_copies_of(const std::string& name) const { return copies_.of_operators.contains(name); }
  void add_copies_of_operators();  // all that were offered

  // One of problem_rules_names, for the problems that are added from now on. The first choice stays.
  void choose_problem_rules(const std::string& name);
  bool has_native_rules() const { return problem_rules_ == "native"; }
  // The same for the Python that lists them.
  void choose_interpreter(const std::string& name);
  ProblemOptions problem_options() const { return {has_native_rules(), interpreter_}; }

  // See RulesOrigin::encoding.
  void set_contest_encoding(const std::string& name) { contest_encoding_ = name; }
  const std::string& contest_encoding() const { return contest_encoding_; }

  const std::deque<Operator>& all() const { return operators_; }
  Strings names() const;
  const Operator* find(std::string_view name) const;  // in any letter case
  const Operator& at(std::string_view name) const;    // throws InputError with the nearest name

 private:
  std::vector<Operator> read_operators(const fs::path& path) const;
  bool takes_copy_of(const fs::path& path) const;
  Input& input_named(Input::Kind kind, const std::string& name, const fs::path& path);

  std::deque<Operator> operators_;  // a deque, because contests point into it
  std::string problem_rules_;
  std::string interpreter_;
  std::string contest_encoding_;
  std::vector<Input> inputs_;
  Copies copies_;
};

// From a folder with an operator.yaml. Throws InputError.
Operator read_own_operator(const fs::path& folder);

bool is_identifier(std::string_view text);

// Fails unless the file's `format`, if it has one, is one that this opjudge reads.
void check_format(const YamlNode& root);

}  // namespace opjudge
