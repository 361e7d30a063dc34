// One line of `opjudge batch`'s input: a submission, and how to judge it.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "harness/judge/rules.hpp"

namespace opjudge {

// What is empty is as the command's flags have it.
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
  std::string seed;
  YamlNode contest_keys;  // `limits` and the rules for entries, as a contest file has them
};

// Sets `id` as soon as that is known, so that a complaint can bear it. Throws InputError.
Request parse_request(std::string_view line, Document& id);

}  // namespace opjudge
