// Lists a record's fields once, for base/serialize.hpp to write and read in every format. Beside the record, write
//
//   constexpr auto fields_of(const Point*) { return std::tuple(Field{"x", &Point::x}, Field{"y", &Point::y}); }
//
// and beside an enum, `names_of(Enum)`, which returns an array of its values' names, in order.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace opjudge {

enum class Presence : unsigned char {
  required,
  positive,       // required, and a number above zero
  added_later,    // always written, but files of earlier releases lack it
  unless_empty,   // written only if it has a value other than zero, false or the empty one
  null_if_empty,  // the same, but written as null
  any_sign,       // as unless_empty, and the one kind of number that may be below zero
  inlined,        // its own fields stand among those of the record that holds it
};

template <class Record, class Value>
struct Field {
  const char* key;
  Value Record::* member;
  Presence presence = Presence::required;
};
template <class Record, class Value, class... Rest>
Field(const char*, Value Record::*, Rest...) -> Field<Record, Value>;

template <class T>
concept has_fields = requires(const T* record) { fields_of(record); };

// visit(field, value) for each of the record's fields, in order.
template <class Record, class Visit>
void for_each_field(Record& record, Visit visit) {
  std::apply([&](const auto&... field) { (visit(field, record.*field.member), ...); }, fields_of(&record));
}

template <class Enum>
concept named_enum = std::is_enum_v<Enum> && requires(Enum value) { names_of(value); };

template <named_enum Enum>
std::string name_of(Enum value) {
  return std::string(names_of(value).at(static_cast<std::size_t>(value)));
}

template <named_enum Enum>
std::vector<std::string> enum_names() {
  const auto names = names_of(Enum{});
  return {names.begin(), names.end()};
}

template <named_enum Enum>
std::optional<Enum> enum_named(std::string_view name) {
  const auto names = names_of(Enum{});
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace opjudge
