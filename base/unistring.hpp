// What opjudge uses of GNU libunistring. It is declared here, as that library's manual gives it, because GPU
// servers have the library, which their package manager needs, but seldom its headers.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {
struct unicode_normalization_form;
extern const unicode_normalization_form uninorm_nfc;

const std::uint8_t* u8_check(const std::uint8_t* text, std::size_t size);
int u8_mbtoucr(std::uint32_t* code_point, const std::uint8_t* text, std::size_t size);
int u8_width(const std::uint8_t* text, std::size_t size, const char* encoding);
std::uint8_t* u8_casefold(const std::uint8_t* text, std::size_t size, const char* language,
                          const unicode_normalization_form* form, std::uint8_t* buffer, std::size_t* result_size);
}
