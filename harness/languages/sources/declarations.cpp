// Reads the declarations and definitions of a C++ file.
#include "harness/languages/sources/declarations.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "harness/languages/sources/tokens.hpp"

namespace opjudge {
namespace {

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, token) != words.end();
}

// The start of a statement, up to its semicolon or its opening brace.
struct Statement {
  Tokens words;  // those outside all brackets
  Symbol symbol;
  Tokens earlier_names;  // of the variables before the last, as in `extern int a, b;`
  bool is_function = false;
  bool has_value = false;  // after an equals sign

  bool has(std::initializer_list<std::string_view> some) const {
    return std::ranges::any_of(words, [&](std::string_view word) { return is_one_of(word, some); });
  }
};

class Reader {
 public:
  Reader(std::string_view text, Declarations& found) : tokens_(tokens_of(text)), found_(found) {}

  void read() {
    std::vector<bool> in_class{false};
    while (next_ < tokens_.size()) {
      const Statement statement = read_statement();
      const std::string_view end = take();
      const bool plain = !statement.is_function && !statement.has_value;
      if (end == "}") {
        if (in_class.size() > 1) in_class.pop_back();
      } else if (end == "{" && (statement.has({"namespace"}) || statement.words == Tokens{"extern"})) {
        in_class.push_back(false);
      } else if (end == "{" && plain && statement.has({"class", "struct", "union"}) && !statement.has({"enum"})) {
        in_class.push_back(true);
      } else {
        note(statement, end == "{", in_class.back());
        if (end == "{") skip_body();
      }
    }
    found_.device_imports.merge(device_symbols_);
  }

 private:
  std::string_view peek() const { return next_ < tokens_.size() ? tokens_[next_] : ";"; }
  std::string_view take() { return next_ < tokens_.size() ? tokens_[next_++] : ";"; }

  // After an opening bracket. Returns the number of commas that are directly inside.
  std::size_t skip_brackets() {
    std::size_t commas = 0;
    for (int depth = 1; depth > 0 && next_ < tokens_.size();) {
      const std::string_view token = take();
      depth += is_one_of(token, {"(", "[", "{"}) ? 1 : is_one_of(token, {")", "]", "}"}) ? -1 : 0;
      commas += depth == 1 && token == "," ? 1U : 0U;
    }
    return commas;
  }

  void skip_template_arguments() {
    for (int depth = 1; depth > 0 && !is_one_of(peek(), {";", "{", "}"});) {
      const std::string_view token = take();
      if (token == "(") skip_brackets();
      depth += token == "<" ? 1 : token == ">" ? -1 : 0;
    }
  }

  // Only an `extern` inside a function's body says anything about other files.
  void skip_body() {
    for (int depth = 1; depth > 0 && next_ < tokens_.size();) {
      if (peek() == "extern") note(read_statement(), false, false);
      const std::string_view token = take();
      depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    }
  }

  Statement read_statement() {
    Statement statement;
    std::string_view before_last;
    std::string_view last;
    bool in_value = false;
    while (!is_one_of(peek(), {";", "{", "}"})) {
      const std::string_view token = take();
      const bool named = statement.is_function || in_value;
      if (token == "(" || token == "[") {
        const std::size_t commas = skip_brackets();
        if (named || token == "[") continue;
        const bool is_attribute =
            last.starts_with("__") || is_one_of(last, {"alignas", "decltype", "explicit", "requires"});
        statement.is_function = !is_attribute && !last.empty();
        statement.symbol.commas = statement.is_function ? commas : 0;
        if (is_attribute) last = before_last;
      } else if (token == "<" && !named && last != "operator") {
        skip_template_arguments();
      } else if (token == "=" && (named || last != "operator")) {
        statement.has_value = in_value = true;
      } else if (token == "," && !statement.is_function) {
        statement.earlier_names.push_back(last);
        in_value = false;
      } else if (is_name(token) && !named) {
        statement.words.push_back(token);
        if (last != "operator") before_last = std::exchange(last, token);
      }
    }
    statement.symbol.name = last;
    return statement;
  }

  void note(const Statement& statement, bool has_body, bool in_class) {
    if (statement.has({"using", "typedef", "static_assert", "__shared__"})) return;
    const bool is_variable_elsewhere = statement.has({in_class ? "static" : "extern"});
    const bool is_on_device = statement.has({"__device__", "__constant__"});
    const bool is_exported = !statement.has({"static", "inline", "constexpr"});
    const auto note_symbol = [&](const Symbol& symbol, bool is_declaration) {
      if (symbol.name.empty()) return;
      if (is_declaration && !statement.has_value) {
        found_.declared.insert(symbol);
        // Members and operators can be called without being named.
        found_.uses[symbol.name] -= !in_class && symbol.name != "operator" ? 1 : 0;
        if (is_on_device) device_symbols_.insert(symbol.name);
      } else if (!in_class) {
        found_.defined.insert(symbol);
        device_symbols_.erase(symbol.name);
        if (is_exported) found_.exported.insert(symbol.name);
      }
    };
    for (const std::string_view name : statement.earlier_names)
      note_symbol({std::string(name)}, is_variable_elsewhere);
    note_symbol(statement.symbol, !has_body && (statement.is_function || is_variable_elsewhere));
  }

  Tokens tokens_;
  Declarations& found_;
  std::size_t next_ = 0;
  std::set<std::string> device_symbols_;  // declared, and not yet defined
};

}  // namespace

bool Declarations::shares_device_code() const {
  return std::ranges::any_of(device_imports, [&](const std::string& name) { return exported.contains(name); });
}

void Declarations::read(std::string_view text) { Reader(text, *this).read(); }

void Declarations::count_uses(std::string_view text) {
  while (!text.empty()) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
    if (length > 0) ++uses[std::string(text.substr(0, length))];
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

}  // namespace opjudge
