// The functions and variables that a C++ file declares and defines, read with no preprocessor and no compiler.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace opjudge {

struct Symbol {
  std::string name;        // without its namespace or class
  std::size_t commas = 0;  // between its parameters, which tells most overloads apart

  auto operator<=>(const Symbol&) const = default;
};

struct Declarations {
  std::set<Symbol> declared;       // with no body or value, so that a definition is due somewhere
  std::set<Symbol> defined;        // outside any class's body
  std::set<std::string> exported;  // the names of those that are neither static nor inline
  std::set<std::string>
      device_imports;  // __device__ or __constant__, and not defined in the file that declares them
  // How often each name occurs, in macros and comments too, other than in declaring a free function or a
  // variable.
  std::map<std::string, int, std::less<>> uses;

  // Adds those of one file. It is an estimate: macros are not expanded, and every branch of an #if is read.
  void read(std::string_view text);
  void count_uses(std::string_view text);
  bool shares_device_code() const;
  bool is_used(const std::string& name) const { return uses.at(name) > 0; }
};

}  // namespace opjudge
