// Writes and reads any record whose fields are listed (base/fields.hpp): as a document with keys, which people and
// later releases read, and packed into an array, for caches and for messages within one release.
#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <vector>

#include "base/document.hpp"
#include "base/fields.hpp"
#include "base/quantity.hpp"
#include "base/yaml_input.hpp"

namespace opjudge {

template <class T>
concept is_vector = std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T>
concept is_optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <class T>
bool is_empty_value(const T& value) {
  if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else if constexpr (is_optional<T>) {
    return !value;
  } else if constexpr (std::is_scalar_v<T>) {
    return value == T{};
  } else {
    return false;
  }
}

constexpr bool is_left_out_if_empty(Presence presence) {
  return presence == Presence::unless_empty || presence == Presence::any_sign;
}

inline double parse_signed_number(std::string_view text) {
  return text.starts_with('-') ? -parse_number(text.substr(1)) : parse_number(text);
}

template <class T>
Document document_of(const T& value);
template <class T>
void read_value(const YamlNode& node, T& value);

// A type whose keys are not fixed overloads write_fields and read_fields.
template <has_fields Record>
void write_fields(Document& document, const Record& record) {
  for_each_field(record, [&]<class Value>(const auto& field, const Value& value) {
    if constexpr (has_fields<Value>) {
      if (field.presence == Presence::inlined) return write_fields(document, value);
    }
    const bool empty = is_empty_value(value);
    if (empty && is_left_out_if_empty(field.presence)) return;
    document[field.key] = empty && field.presence == Presence::null_if_empty ? Document() : document_of(value);
  });
}

template <has_fields Record>
void read_fields(const YamlNode& node, Record& record) {
  for_each_field(record, [&]<class Value>(const auto& field, Value& value) {
    if constexpr (has_fields<Value>) {
      if (field.presence == Presence::inlined) return read_fields(node, value);
    }
    const bool may_be_absent = field.presence == Presence::added_later || is_left_out_if_empty(field.presence);
    if (may_be_absent && node.find(field.key) == nullptr) return;
    const YamlNode& child = node.at(field.key);
    if (field.presence == Presence::null_if_empty && child.kind == YamlNode::Kind::null) return;
    if constexpr (std::is_floating_point_v<Value>) {
      if (field.presence == Presence::any_sign) {
        value = child.parse(parse_signed_number);
        return;
      }
    }
    read_value(child, value);
    if (field.presence == Presence::positive && is_empty_value(value))
      child.fail("'" + child.key + "' must be above zero");
  });
}

template <class T>
Document document_of(const T& value) {
  if constexpr (has_fields<T>) {
    Document document = Document::object();
    write_fields(document, value);
    return document;
  } else if constexpr (is_vector<T>) {
    Document list = Document::array();
    for (const auto& item : value) list.push_back(document_of(item));
    return list;
  } else if constexpr (is_optional<T>) {
    return value ? document_of(*value) : Document();
  } else if constexpr (named_enum<T>) {
    return name_of(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return rounded(value);
  } else {
    return value;
  }
}

// Throws InputError with the file and the line.
template <class T>
void read_value(const YamlNode& node, T& value) {
  if constexpr (has_fields<T>) {
    read_fields(node, value);
  } else if constexpr (is_vector<T>) {
    for (const YamlNode* item : node.items()) read_value(*item, value.emplace_back());
  } else if constexpr (is_optional<T>) {
    read_value(node, value.emplace());
  } else if constexpr (named_enum<T>) {
    value = enum_named<T>(node.choice(node.key, enum_names<T>())).value();
  } else if constexpr (std::is_same_v<T, bool>) {
    value = node.choice(node.key, {"false", "true"}) == "true";
  } else if constexpr (std::is_floating_point_v<T>) {
    value = node.parse(parse_number);
  } else if constexpr (std::is_integral_v<T>) {
    value = static_cast<T>(node.parse(parse_count));
  } else {
    value = node.scalar();
  }
}

// nlohmann::json finds these by argument-dependent lookup. They throw on anything but what to_json has made.
template <has_fields Record>
void to_json(nlohmann::json& packed, const Record& record) {
  packed = nlohmann::json::array();
  for_each_field(record, [&]<class Value>(const auto& /*field*/, const Value& value) {
    if constexpr (is_optional<Value>) {
      packed.push_back(value ? nlohmann::json(*value) : nlohmann::json());
    } else {
      packed.push_back(value);
    }
  });
}

template <has_fields Record>
void from_json(const nlohmann::json& packed, Record& record) {
  if (packed.size() != std::tuple_size_v<decltype(fields_of(&record))>)
    throw std::invalid_argument("a packed record has other fields than this release's");
  std::size_t place = 0;
  for_each_field(record, [&]<class Value>(const auto& /*field*/, Value& value) {
    const nlohmann::json& item = packed.at(place++);
    if constexpr (is_optional<Value>) {
      if (!item.is_null()) item.get_to(value.emplace());
    } else {
      item.get_to(value);
    }
    if constexpr (named_enum<Value>) name_of(value);  // throws for a value that has no name
  });
}

}  // namespace opjudge
