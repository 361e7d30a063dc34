// One line of `opjudge batch`'s input: a submission, and how to judge it.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "harness/judge/rules.hpp"

namespace opjudge {

// What a person would look at next.
struct SecondLook {
  bool profile = false;
  bool sanitize = false;

  bool is_wanted() const { return profile || sanitize; }
  bool operator==(const SecondLook&) const = default;
};

// Those of Mode, and `profile`.
Strings request_modes();

// What is empty is as the command's flags have it.
inline constexpr const char* unnamed_entry = "entry.py";  // for a problem's entry that comes as text

struct Request {
  std::string operator_name;
  fs::path problem;
  std::optional<std::string> problem_source;
  std::string problem_rules;
  fs::path file;
  std::string name;  // of the file that `source` is the text of
  std::optional<std::string> source;
  bool is_completion = false;  // `source` is a model's whole answer
  std::string team;
  std::string suite;
  std::string backend;
  Strings variants;
  std::optional<Mode> mode;
  SecondLook second_look;
  std::string seed;
  YamlNode contest_keys;  // `limits` and the rules for entries, as a contest file has them

  void set_mode(const std::string& name);
};

// Sets `id` as soon as that is known, so that a complaint can bear it. Throws InputError.
Request parse_request(std::string_view line, Document& id);

}  // namespace opjudge
