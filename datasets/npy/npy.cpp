// NumPy's .npy files: a magic string, a Python dictionary as text, and the raw elements.
#include "datasets/npy/npy.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <fstream>

#include "base/errors.hpp"
#include "base/sha256.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

struct Header {
  char kind = 0;  // f, i, u or b
  std::size_t width = 0;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
  std::size_t count = 1;
  std::size_t data_offset = 0;
};

std::uint64_t read_unsigned(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value = value << 8U | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  return value;
}

// The dictionary's text from just after `'key':` on.
std::string_view value_of(std::string_view dictionary, const std::string& key) {
  for (const std::string& quoted : {"'" + key + "'", '"' + key + '"'}) {
    const std::size_t place = dictionary.find(quoted);
    const std::string_view rest = place == dictionary.npos ? "" : trim(dictionary.substr(place + quoted.size()));
    if (rest.starts_with(':') && rest.size() > 1) return trim(rest.substr(1));
  }
  throw InputError("its header has no '" + key + "'");
}

void read_type(std::string_view text, Header& header) {
  if (!text.starts_with('\'') && !text.starts_with('"'))
    throw InputError("it holds records; save one field as a plain array");
  const std::string name(text.substr(1, text.find(text[0], 1) - 1));
  const std::size_t order = name.find_first_of("<>|=") == 0 ? 1 : 0;
  const std::string type = name.substr(order);
  if (!contains(Strings{"f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1"}, type)) {
    throw InputError(
        fmt::format("its type '{}' is not a real number's; save it as float16, float32, float64 or integers",
                    shorten(name, 20)));
  }
  header.kind = type[0];
  header.width = static_cast<std::size_t>(type[1] - '0');
  header.big_endian = name[0] == '>';
}

void read_shape(std::string_view text, Header& header) {
  if (!text.starts_with('(') || !contains(text, ")")) throw InputError("its header's shape is not a tuple");
  for (const std::string& item : split(trim(text.substr(1, text.find(')') - 1)), ',')) {
    std::string_view digits = trim(item);
    if (digits.ends_with('L')) digits.remove_suffix(1);  // as Python 2 wrote them
    std::size_t extent = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), extent);
    if (error != std::errc{} || end != digits.end()) throw InputError("its header's shape is not a tuple of sizes");
    if (extent == 0) throw InputError("the array is empty");
    if (extent > most_npy_elements / header.count)
      throw InputError("it has more than 2^26 elements; save a random sample of them");
    if (extent > 1) header.shape.push_back(extent);
    header.count *= extent;
  }
}

Header parse_header(std::string_view bytes) {
  if (bytes.starts_with("PK")) throw InputError("it is a zip archive, as numpy.savez writes; use numpy.save");
  if (!bytes.starts_with("\x93NUMPY")) throw InputError("it is not a .npy file");
  if (bytes.size() < 12) throw InputError("it is truncated inside its header");
  if (bytes[6] < 1 || bytes[6] > 3)
    throw InputError(fmt::format("it has .npy format {}, and opjudge reads 1 to 3", int{bytes[6]}));
  const std::size_t field = bytes[6] == 1 ? 2 : 4;
  const std::size_t length = read_unsigned(bytes.substr(8, field), false);
  if (length > most_npy_header_bytes) throw InputError("its header is longer than 64 KiB");
  Header header;
  header.data_offset = 8 + field + length;
  if (bytes.size() < header.data_offset) throw InputError("it is truncated inside its header");
  const std::string_view dictionary = bytes.substr(8 + field, length);
  read_type(value_of(dictionary, "descr"), header);
  read_shape(value_of(dictionary, "shape"), header);
  const std::string_view order = value_of(dictionary, "fortran_order");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False"))
    throw InputError("its header's fortran_order is neither True nor False");
  return header;
}

void check_length(const Header& header, std::size_t file_size) {
  const std::size_t due = header.count * header.width;
  const std::size_t present = file_size - header.data_offset;
  if (present < due)
    throw InputError(fmt::format("it is truncated: it has {} of the {} bytes of its elements", present, due));
  if (present > due)
    throw InputError(fmt::format("{} more bytes follow its array; save one array to a file", present - due));
}

double half_value(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10U & 31U);
  const auto mantissa = static_cast<double>(bits & 1023U);
  const double finite = exponent == 0 ? std::ldexp(mantissa, -24) : std::ldexp(1024 + mantissa, exponent - 25);
  const double magnitude = exponent < 31 ? finite : mantissa == 0 ? HUGE_VAL : NAN;
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

double element_value(std::uint64_t bits, const Header& header) {
  const std::size_t unused = 64 - 8 * header.width;
  if (header.kind == 'i') return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  if (header.kind != 'f') return static_cast<double>(bits);
  if (header.width == 2) return half_value(bits);
  return header.width == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

// In Fortran order the first index runs fastest.
std::size_t place_in_c_order(std::size_t stored, const std::vector<std::size_t>& shape) {
  std::size_t place = 0;
  for (const std::size_t extent : shape) {
    place = place * extent + stored % extent;
    stored /= extent;
  }
  return place;
}

}  // namespace

std::vector<double> parse_npy(std::string_view bytes) {
  const Header header = parse_header(bytes);
  check_length(header, bytes.size());
  std::vector<double> values(header.count);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t place = header.fortran_order ? place_in_c_order(i, header.shape) : i;
    values[place] = element_value(
        read_unsigned(bytes.substr(header.data_offset + i * header.width, header.width), header.big_endian),
        header);
    if (std::isnan(values[place]))
      throw InputError(fmt::format("element {} is NaN; leave such elements out", place));
  }
  return values;
}

std::vector<double> load_npy(const fs::path& file) {
  try {
    // The header alone shows most faults, however large the file is.
    std::string start(most_npy_header_bytes + 12, '\0');
    if (std::error_code absent; !fs::is_regular_file(file, absent)) throw InputError("there is no such file");
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw InputError("it cannot be read");
    start.resize(
        static_cast<std::size_t>(stream.read(start.data(), static_cast<std::streamsize>(start.size())).gcount()));
    check_length(parse_header(start), fs::file_size(file));
    return parse_npy(read_file(file));
  } catch (const InputError& error) {
    throw InputError(file.string() + ": " + error.what());
  }
}

std::string digest_of_values(const std::vector<double>& values) {
  return sha256_hex({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
}

}  // namespace opjudge
