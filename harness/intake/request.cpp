// One line of `opjudge batch`'s input.
#include "harness/intake/request.hpp"

#include <fmt/format.h>

#include "harness/judge/seed.hpp"

namespace opjudge {
namespace {

// Python's json module writes half of a surrogate pair as it is, and a model's answer may end in one.
std::string without_lone_surrogates(std::string line) {
  const auto is_surrogate_at = [&](std::size_t at, std::string_view second_digits) {
    return at + 6 <= line.size() && (line.compare(at, 3, "\\ud") == 0 || line.compare(at, 3, "\\uD") == 0) &&
           contains(second_digits, line.substr(at + 3, 1));
  };
  for (std::size_t at = line.find('\\'); at != line.npos; at = line.find('\\', at + 2)) {
    if (is_surrogate_at(at, "89abAB") && is_surrogate_at(at + 6, "cdefCDEF")) {
      at += 6;
    } else if (is_surrogate_at(at, "89abcdefABCDEF")) {
      line.replace(at, 6, "\\ufffd");
    }
  }
  return line;
}

Document parse_object(std::string_view line) {
  constexpr int deepest = 4;
  const auto refuse_depth = [](int depth, Document::parse_event_t /*event*/, const Document& /*value*/) {
    if (depth > deepest) throw InputError("it is nested more deeply than any request");
    return true;
  };
  try {
    Document object = Document::parse(without_lone_surrogates(std::string(line)), refuse_depth);
    if (!object.is_object()) throw InputError("a request is a JSON object");
    return object;
  } catch (const Document::exception& error) {
    const std::string_view cause = error.what();
    throw InputError("it is not JSON: " + shorten(cause.substr(cause.find(' ') + 1), 200));
  }
}

std::string text_of(const std::string& key, const Document& value) {
  if (!value.is_string()) throw InputError(fmt::format("'{}' must be a string", key));
  std::string text = value.get<std::string>();
  const bool is_code = key == "source" || key == "completion" || key == "problem_source";
  if (!is_code && text.find('\0') != text.npos) throw InputError(fmt::format("'{}' holds a null byte", key));
  return text;
}

std::string choice_of(const std::string& key, const Document& value, const Strings& known) {
  std::string word = lowercase(text_of(key, value));
  if (!contains(known, word)) throw InputError(unknown_name(key, word, known));
  return word;
}

void read_key(const std::string& key, const Document& value, Request& request) {
  if (key == "operator") request.operator_name = text_of(key, value);
  if (key == "problem") request.problem = text_of(key, value);
  if (key == "problem_source") request.problem_source = text_of(key, value);
  if (key == "rules") request.problem_rules = choice_of(key, value, problem_rules_names);
  if (key == "file") request.file = text_of(key, value);
  if (key == "name") request.name = text_of(key, value);
  if (key == "source" || key == "completion") {
    if (request.source) throw InputError("a request has either 'source' or 'completion'");
    request.source = text_of(key, value);
    request.is_completion = key == "completion";
  }
  if (key == "team") request.team = printable(text_of(key, value));
  if (key == "suite") request.suite = choice_of(key, value, suite_names);
  if (key == "backend") request.backend = choice_of(key, value, backend_names());
  if (key == "mode") request.set_mode(choice_of(key, value, request_modes()));
  if (key == "sanitize") {
    if (!value.is_boolean()) throw InputError("'sanitize' must be true or false");
    request.second_look.sanitize = value;
  }
  if (key == "seed") request.seed = parse_seed(value.is_number() ? value.dump() : text_of(key, value));
  if (key != "variant") return;
  for (const Document& item : value.is_array() ? value : Document::array({value}))
    std::ranges::copy(split(lowercase(text_of(key, item)), ','), std::back_inserter(request.variants));
}

}  // namespace

Strings request_modes() {
  Strings names = enum_names<Mode>();
  names.emplace_back("profile");
  return names;
}

void Request::set_mode(const std::string& name) {
  second_look.profile = name == "profile";
  mode = second_look.profile ? Mode::all : enum_named<Mode>(name);
}

Request parse_request(std::string_view line, Document& id) {
  static const Strings own_keys{"id",     "operator",       "problem",    "rules",   "file",    "name",
                                "source", "team",           "suite",      "backend", "variant", "mode",
                                "seed",   "problem_source", "completion", "sanitize"};
  static const Strings contest_keys = with_keys_of_entry_rules({"limits"});
  const Document object = parse_object(line);
  id = object.value("id", Document());
  Request request;
  Document as_in_contest = Document::object();
  for (const auto& [key, value] : object.items()) {
    if (contains(contest_keys, key)) {
      if (!value.is_null()) as_in_contest[key] = value;
    } else if (contains(own_keys, key)) {
      if (!value.is_null()) read_key(key, value, request);
    } else {
      Strings known = own_keys;
      known.insert(known.end(), contest_keys.begin(), contest_keys.end());
      throw InputError(unknown_name("key", key, known));
    }
  }
  request.contest_keys = parse_yaml(as_in_contest.dump(), "the request");
  if (request.file.empty() != request.source.has_value())
    throw InputError("a request needs exactly one of 'file', 'source' and 'completion'");
  if (contains(request.problem.native(), "\n"))
    throw InputError("'problem' is a path; give a problem's text as 'problem_source'");
  if (!request.problem.empty() && request.problem_source)
    throw InputError("a request has either 'problem' or 'problem_source'");
  const bool has_problem = !request.problem.empty() || request.problem_source;
  if (has_problem && !request.operator_name.empty())
    throw InputError("a request has either 'problem' or 'operator'");
  if (!request.problem_rules.empty() && !request.operator_name.empty())
    throw InputError("'rules' goes with 'problem'; for an operator, give --rules");
  if (request.source && request.name.empty() && (has_problem || request.is_completion))
    request.name = unnamed_entry;
  if (request.source && request.name.empty())
    throw InputError("'source' needs a 'name', whose ending gives the language, as in try.py or gemm.cu");
  if (request.source && (contains(request.name, "/") || request.name.size() > 200))
    throw InputError("'name' is a file's name of up to 200 bytes, with no folder");
  return request;
}

}  // namespace opjudge
