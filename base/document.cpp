// One ordered tree of values behind everything that opjudge writes as YAML or JSON.
#include "base/document.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace opjudge {
namespace {

// YAML 1.1 readers take 1e-05 for a string, and 1.0e-05 for a number.
std::string number_text(const Document& number) {
  std::string text = number.is_number_float() ? fmt::format("{}", number.get<double>()) : number.dump();
  if (number.is_number_float() && !contains(text, ".")) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

bool fits_a_line(const Document& value, bool in_list) {
  if (value.empty()) return true;
  const bool flat = std::ranges::none_of(value, [](const Document& child) { return child.is_structured(); });
  return flat && ((in_list && value.is_object()) ||
                  value.dump(-1, ' ', false, Document::error_handler_t::replace).size() < 110);
}

void emit(YAML::Emitter& out, const Document& value, bool in_list, bool root) {
  if (value.is_string()) {
    out << YAML::DoubleQuoted << value.get_ref<const std::string&>();
  } else if (value.is_number()) {
    out << number_text(value);
  } else if (value.is_boolean()) {
    out << value.get<bool>();
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << (!root && fits_a_line(value, in_list) ? YAML::Flow : YAML::Block);
    out << (value.is_array() ? YAML::BeginSeq : YAML::BeginMap);
    for (const auto& item : value.items()) {
      if (value.is_object()) out << YAML::Key << item.key() << YAML::Value;
      emit(out, item.value(), value.is_array(), false);
    }
    out << (value.is_array() ? YAML::EndSeq : YAML::EndMap);
  }
}

}  // namespace

std::string to_yaml(const Document& document) {
  YAML::Emitter out;
  out.SetNullFormat(YAML::LowerNull);
  emit(out, document, false, true);
  return std::string(out.c_str()) + "\n";
}

std::string to_json_text(const Document& document) {
  return document.dump(2, ' ', false, Document::error_handler_t::replace) + "\n";
}

double rounded(double value) { return std::isfinite(value) ? std::stod(fmt::format("{:.6g}", value)) : 0; }

}  // namespace opjudge
