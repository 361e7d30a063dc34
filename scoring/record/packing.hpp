// Any record whose fields are listed, as bytes for the index. Going through a JSON tree took most of the time of
// ranking a large folder.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "base/fields.hpp"

namespace opjudge::packing {

// A string, a vector or an array.
template <class T>
concept is_sequence = requires(T value) { value.data(); };

template <class T>
void pack(std::string& bytes, const T& value) {
  if constexpr (has_fields<T>) {
    for_each_field(value, [&](const auto& /*field*/, const auto& member) { pack(bytes, member); });
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    pack(bytes, static_cast<std::uint32_t>(value.size()));
    bytes += value;
  } else if constexpr (is_sequence<T>) {
    pack(bytes, static_cast<std::uint32_t>(value.size()));
    for (const auto& item : value) pack(bytes, item);
  } else if constexpr (std::is_scalar_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    pack(bytes, value.has_value());
    if (value) pack(bytes, *value);
  }
}

inline std::string_view take(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw std::out_of_range("a packed record is cut short");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

// Takes the value off the front of the bytes. A string_view points into them.
template <class T>
void unpack(std::string_view& bytes, T& value) {
  if constexpr (has_fields<T>) {
    for_each_field(value, [&](const auto& /*field*/, auto& member) { unpack(bytes, member); });
  } else if constexpr (is_sequence<T>) {
    std::uint32_t count = 0;
    unpack(bytes, count);
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      value = take(bytes, count);
    } else {
      if constexpr (requires { value.resize(count); }) value.resize(std::min<std::size_t>(count, bytes.size()));
      for (auto& item : value) unpack(bytes, item);
    }
  } else if constexpr (std::is_scalar_v<T>) {
    take(bytes, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  } else {
    bool present = false;
    unpack(bytes, present);
    if (present) unpack(bytes, value.emplace());
  }
}

// Differs between two releases that would pack a T differently.
template <class T>
std::string layout_of() {
  std::string layout = "(";
  if constexpr (has_fields<T>) {
    T record{};
    for_each_field(record, [&]<class Member>(const auto& field, Member& /*member*/) {
      layout += field.key + layout_of<Member>();
    });
  } else if constexpr (named_enum<T>) {
    for (const auto& name : names_of(T{})) layout.append(name) += ' ';
  } else if constexpr (std::is_scalar_v<T>) {
    layout += (std::is_floating_point_v<T> ? "f" : "i") + std::to_string(sizeof(T));
  } else {
    layout += (is_sequence<T> ? "*" : "?") + layout_of<typename T::value_type>();
  }
  return layout + ")";
}

}  // namespace opjudge::packing
