// One ordered tree of values behind everything that opjudge writes as YAML or JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace opjudge {

using Document = nlohmann::ordered_json;

// Every string is quoted, and a list's item that holds only scalars takes one line.
std::string to_yaml(const Document& document);
std::string to_json_text(const Document& document);

// To six significant digits, which is more than any measurement here has.
double rounded(double value);

}  // namespace opjudge
