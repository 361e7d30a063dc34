// A case: one setting of an operator's parameters, and the dataset that fills its inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace opjudge {

// Which inputs a seed stands for, and which answers pass. An entry is replayed by the version that judged it.
//   1  the listed cases alone: release 0.1.0, and every operator that has no `drawn` key
//   2  drawn cases too, the sign of an exact zero, and planted elements in an organizer's own data
//   3  cases of every remainder; for operators in Python, varied data and the rounding of honest kernels
inline constexpr int latest_checks_version = 3;

struct Parameter {
  std::string name;
  std::int64_t value = 0;  // a size, or a choice's position in its list
  std::string word;        // the choice; empty for a size

  // A stored entry keeps a choice's word and not its position.
  friend bool operator==(const Parameter& a, const Parameter& b) {
    return a.name == b.name && a.word == b.word && (!a.word.empty() || a.value == b.value);
  }
};

struct Case {
  std::vector<Parameter> parameters;
  std::string dataset;

  const Parameter& at(std::string_view name) const {
    for (const Parameter& parameter : parameters) {
      if (parameter.name == name) return parameter;
    }
    throw std::out_of_range("the case has no parameter '" + std::string(name) + "'");
  }
  std::size_t size(std::string_view name) const { return static_cast<std::size_t>(at(name).value); }
  const std::string& choice(std::string_view name) const { return at(name).word; }

  // "n=1000 order=ascending dataset=uniform"
  std::string label() const {
    std::string text;
    for (const Parameter& p : parameters)
      text += p.name + "=" + (p.word.empty() ? std::to_string(p.value) : p.word) + " ";
    return text + "dataset=" + dataset;
  }

  friend bool operator==(const Case&, const Case&) = default;
};

}  // namespace opjudge
