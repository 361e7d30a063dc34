// Takes the cudaDeviceSynchronize() off the end of a problem's C function.
#include "harness/languages/sources/final_wait.hpp"

#include <algorithm>
#include <span>

#include "harness/languages/sources/tokens.hpp"

namespace opjudge {
namespace {

using TokenSpan = std::span<const std::string_view>;

constexpr std::string_view waiting_function = "cudaDeviceSynchronize";

// With its opening brace. Empty if the name occurs again, since a caller may rely on the wait.
TokenSpan body_of(const Tokens& tokens, std::string_view function) {
  if (std::ranges::count(tokens, function) != 1) return {};
  const auto name = std::ranges::find(tokens, function);
  if (name == tokens.begin() || name[-1] != "void") return {};
  const auto start =
      std::find_if(name, tokens.end(), [](std::string_view one) { return one == "{" || one == ";"; });
  if (start == tokens.end() || *start != "{") return {};
  int depth = 0;
  for (auto token = start; token != tokens.end(); ++token) {
    if (*token == "{") ++depth;
    if (*token == "}" && --depth == 0) return {start, token};
  }
  return {};
}

// The function's name in a last statement that only waits, perhaps inside a macro that checks the result.
const std::string_view* final_wait_in(TokenSpan body) {
  const auto drop = [&](std::initializer_list<std::string_view> end) {
    const bool is_there = body.size() > end.size() && std::ranges::equal(body.last(end.size()), end);
    if (is_there) body = body.first(body.size() - end.size());
    return is_there;
  };
  drop({"return", ";"});
  const bool is_checked = drop({"(", waiting_function, "(", ")", ")", ";"});
  if (!is_checked && !drop({waiting_function, "(", ")", ";"})) return nullptr;
  const std::string_view* name = body.data() + body.size() + (is_checked ? 1 : 0);
  if (is_checked && is_name(body.back())) body = body.first(body.size() - 1);
  return body.back() == ";" || body.back() == "{" || body.back() == "}" ? name : nullptr;
}

}  // namespace

std::string without_final_wait(std::string text) {
  const Tokens tokens = tokens_of(text);
  for (const char* function : {"solve", "solution"}) {
    const TokenSpan body = body_of(tokens, function);
    const std::string_view* name = final_wait_in(body);
    if (name == nullptr) continue;
    const auto start = static_cast<std::size_t>(body.front().data() - text.data());
    const auto place = static_cast<std::size_t>(name->data() - text.data());
    // With two branches of an #if, the braces need not pair as they seem to.
    if (text.find("#el", start) < place) continue;
    std::string type = name[-1] == "(" ? "cudaError_t" : "void";  // cudaError_t() is cudaSuccess
    type.resize(name->size(), ' ');
    return text.replace(place, name->size(), type);
  }
  return text;
}

}  // namespace opjudge
