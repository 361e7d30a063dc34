// The rules for an operator's entries that a contest file may set at its top, or for one operator.
#pragma once

#include "base/fields.hpp"
#include "base/yaml_input.hpp"

namespace opjudge {

enum class Library : unsigned char { cublas, openblas, thrust, cub, rocprim, rocblas, torch };

constexpr auto names_of(Library /*library*/) {
  return std::array{"cublas", "openblas", "thrust", "cub", "rocprim", "rocblas", "torch"};
}

// The least arithmetic that an entry may use for an f32 problem.
enum class Precision : unsigned char { f32, tf32, f16, bf16 };

constexpr auto names_of(Precision /*precision*/) { return std::array{"f32", "tf32", "f16", "bf16"}; }

// What a problem's reference is timed as: itself, or under torch.compile.
enum class Baseline : unsigned char { eager, compile };

constexpr auto names_of(Baseline /*baseline*/) { return std::array{"eager", "compile"}; }

struct EntryRules {
  std::vector<Library> forbidden;
  Precision precision = Precision::f32;
  Baseline baseline = Baseline::eager;
  // What else their compilers and runners may read and inherit. These are the machine's matter, so no request sets
  // them and no board depends on them.
  Strings readable;
  Strings environment;

  Strings forbidden_names() const;
};

// A field that is listed here is a key of contest files, and enters the rules' hash. It is an enum or a list of
// one.
constexpr auto fields_of(const EntryRules* /*record*/) {
  return std::tuple(Field{"forbid", &EntryRules::forbidden}, Field{"precision", &EntryRules::precision},
                    Field{"baseline", &EntryRules::baseline});
}

// Those keys, and then the fields'.
Strings with_keys_of_entry_rules(Strings keys);

// Sets those that the map has. Throws InputError.
void read_entry_rules(const YamlNode& map, EntryRules& rules);

// Adds the map's `readable`, whose paths start at that folder, and its `environment`.
void read_access(const YamlNode& map, const fs::path& folder, EntryRules& rules);
std::string parse_variable_name(const std::string& text);
std::string with_home(const std::string& path);  // in place of a leading ~

// "KEY VALUE" for each that is not as usual, so that a new key leaves the hashes of earlier contests as they are.
Strings describe_entry_rules(const EntryRules& rules);
// Sets those that such lines name.
void apply_entry_rules(const Strings& lines, EntryRules& rules);

}  // namespace opjudge
