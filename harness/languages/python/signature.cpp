// Reads the method's name and the order of its arguments from an operator's adapter.
#include "harness/languages/python/signature.hpp"

#include <fmt/format.h>

#include <mutex>
#include <optional>

#include "harness/languages/cpp/toolchain.hpp"
#include "harness/sandbox/process/capture.hpp"
#include "harness/sandbox/process/layout.hpp"

namespace opjudge {
namespace {

using Argument = Signature::Argument;

// `text` follows the opening parenthesis. Commas between a call's angle brackets do not count.
Strings split_arguments(std::string_view text) {
  Strings arguments(1);
  int parentheses = 0;
  int angles = 0;
  for (const char c : text) {
    parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (parentheses < 0) break;
    const std::string& so_far = arguments.back();
    if (c == '<' && !so_far.empty() && std::isalpha(static_cast<unsigned char>(so_far.back())) != 0) ++angles;
    if (c == '>' && angles > 0) --angles;
    if (c == ',' && parentheses == 0 && angles == 0) {
      arguments.emplace_back();
    } else if (std::isspace(static_cast<unsigned char>(c)) == 0) {
      arguments.back() += c;
    }
  }
  std::erase(arguments, "");
  return arguments;
}

// The number in the first parentheses or square brackets after `member`.
std::optional<int> index_after(const std::string& expression, std::string_view member) {
  const std::size_t place = expression.find(member);
  if (place == expression.npos) return std::nullopt;
  return static_cast<int>(std::strtol(&expression[expression.find_first_of("([", place) + 1], nullptr, 10));
}

std::string type_of_scalar(const std::string& expression) {
  if (contains(expression, "<bool>")) return "bool";
  if (contains(expression, "<float>")) return "float32";
  const bool whole = contains(expression, "int") || contains(expression, "long") ||
                     contains(expression, "size_t") || contains(expression, "unsigned");
  return whole ? "int" : "float";
}

// Empty for an expression that only C++ can evaluate.
std::optional<Argument> parse_argument(const std::string& expression) {
  if (expression == "true" || expression == "false")
    return Argument{"constant", 0, "bool", expression == "true" ? 1.0 : 0.0};
  char* rest = nullptr;
  const double value = std::strtod(expression.c_str(), &rest);
  if (std::string_view(rest).find_first_not_of("fFuUlL") == std::string_view::npos && rest != expression.c_str())
    return Argument{"constant", 0, expression.find_first_of(".eE") != expression.npos ? "float" : "int", value};

  const bool is_flag =
      expression.ends_with("!=0") || expression.ends_with("==1") || contains(expression, "<bool>(");
  const std::string plain = replace_all(replace_all(replace_all(expression, "*>", ">"), "!=0", ""), "==1", "");
  if (plain.find_first_of("+-*/%=!?&|") != plain.npos || plain.find("call.") != plain.rfind("call."))
    return std::nullopt;
  for (const char* member : {"call.in<", "call.out<", "call.buffers["}) {
    if (const std::optional<int> index = index_after(plain, member)) return Argument{"buffer", *index};
  }
  if (const std::optional<int> index = index_after(plain, "call.parameter"))
    return Argument{"parameter", *index, is_flag ? "bool" : "int"};
  if (const std::optional<int> index = index_after(plain, "call.scalar"))
    return Argument{"scalar", *index, is_flag ? "bool" : type_of_scalar(plain)};
  return std::nullopt;
}

bool is_arithmetic_on_sizes(const std::string& expression) {
  return contains(expression, "call.parameter") &&
         !contains(replace_all(expression, "call.parameter", ""), "call.") &&
         expression.find_first_of("=!?") == expression.npos;
}

const Captured& preprocessed_adapter(const Operator& op) {
  static std::mutex mutex;
  static std::map<std::pair<fs::path, std::string>, Captured> known;
  const std::scoped_lock lock(mutex);
  const auto [place, is_new] = known.try_emplace({op.folder, op.digest});
  if (is_new) {
    const Backend& host = all_backends().front();
    const Toolchain& toolchain = find_toolchain({&host, host.usual_architecture});
    place->second =
        run_captured({{toolchain.compiler, "-std=c++20", "-E", "-P", "-w", "-DOPJUDGE_OPTIONAL_VARIANTS", "-x",
                       "c++", "-I", layout::share() / "include", op.folder / "adapter.hpp"},
                      toolchain.environment},
                     Seconds{60}, count_of(mebibytes(64)));
  }
  return place->second;
}

}  // namespace

Signature parse_signature(std::string_view call) {
  Signature signature;
  const std::string_view method = trim(call.substr(0, call.find_first_of("<(")));
  signature.function = method.substr(method.rfind(' ') + 1);  // after `template`, if that is there
  if (!is_identifier(signature.function)) return {.obstacle = "its adapter calls no method by name"};
  for (const std::string& expression : split_arguments(call.substr(call.find('(') + 1))) {
    if (const std::optional<Argument> argument = parse_argument(expression)) {
      signature.arguments.push_back(*argument);
    } else if (!is_arithmetic_on_sizes(expression)) {  // which the shapes give
      return {.obstacle = fmt::format("its adapter passes {}, which only C++ can take", printable(expression))};
    }
  }
  return signature;
}

// See OPJUDGE_VARIANT for what it becomes.
Signature signature_of(const Operator& op, const std::string& variant) {
  const Captured& adapter = preprocessed_adapter(op);
  const std::string& text = adapter.output;
  constexpr std::string_view before_call = "(object.";
  const std::size_t call = text.find(before_call, text.find(fmt::format("char* name = \"{}\";", variant)));
  if (!adapter.succeeded() || call == text.npos)
    return {.obstacle = "its adapter cannot be read with the host's compiler"};
  return parse_signature(std::string_view(text).substr(call + before_call.size()));
}

}  // namespace opjudge
