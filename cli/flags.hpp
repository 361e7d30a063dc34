// Declares a command's flags to CLI11, whose header is slow to compile and so stays in flags.cpp.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace CLI {
class App;
}

namespace opjudge::cli {

struct FlagFacts {
  std::string name;        // with its dashes; an operand's has none, and is in brackets if it may be left out
  std::string value_name;  // empty for a switch or an operand
  std::string help;

  bool is_operand() const { return !name.starts_with('-'); }
};

// A flag with an empty value is as if it were not given. A parser throws InputError for a value that it refuses.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  void operand(const std::string& name, std::string& target, bool required = true);
  void operands(const std::string& name, Strings& target);
  void toggle(const std::string& name, bool& target, const std::string& help);

  // Given more than once, the last counts.
  template <class Target, class Parser>
  void value(const FlagFacts& flag, Target& target, Parser parse) {
    const Action check = parse;
    add(flag, false, check, [&target, parse = std::move(parse)](const std::string& text) { target = parse(text); });
  }
  void text(const FlagFacts& flag, std::string& target) { value(flag, target, as_typed); }
  // In any letter case; `target` gets it as `known` spells it.
  void choice(const FlagFacts& flag, std::string& target, const Strings& known);

  // May be repeated.
  template <class Item, class Parser>
  void values(const FlagFacts& flag, std::vector<Item>& target, Parser parse) {
    add(flag, true, parse, [&target, parse](const std::string& text) { target.push_back(parse(text)); });
  }
  void texts(const FlagFacts& flag, Strings& target) { values(flag, target, as_typed); }

  void allow_anything();
  void require(const std::string& name);
  void needs(const std::string& name, const std::string& other);
  void excludes(const std::string& name, const std::string& other);

  // After parsing: those of the flags that were given, each with a value as it was typed.
  std::vector<std::pair<std::string, std::string>> given(const Strings& names) const;
  const std::vector<FlagFacts>& declared() const { return declared_; }

 private:
  using Action = std::function<void(const std::string&)>;

  static std::string as_typed(const std::string& text) { return text; }
  void add(const FlagFacts& flag, bool repeatable, const Action& check, const Action& store);

  CLI::App& app_;
  std::vector<FlagFacts> declared_;
};

// The value as `known` spells it. Throws InputError with the nearest one.
std::string spelled_choice(const std::string& kind, const std::string& value, const Strings& known);

}  // namespace opjudge::cli
