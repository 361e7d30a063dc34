// Keys of types other than float, from the datasets of floats.
#include "datasets/chooser.hpp"
#include "datasets/key_conversion.hpp"

namespace opjudge {
namespace {

// The keys share their high bits, and the rest are random.
template <class Bits>
void fill_low_bits(Bits* out, std::size_t n, std::uint64_t prefix, int random_bits, Random random) {
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - random_bits);
  generate(out, n, random, [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    const std::uint64_t high = sizeof(Bits) == 8 ? random.fork(0).block(i).x : 0;
    return static_cast<Bits>((prefix & ~mask) | ((high << 32U | word) & mask));
  });
}

template <class Bits>
void convert_floats(KeyFormat<Bits> format, Bits* out, std::size_t n, const Trial& trial, Winners winners) {
  const std::string& dataset = trial.subject.dataset;
  const Scratch<float> storage(n);
  const float* floats = storage.data();
  fill_keys(storage.data(), n, trial, winners);
  const bool is_special = dataset.starts_with("special") || dataset == "nan" || dataset == "scaled";
  const bool by_range = is_special || (format.is_integer() && dataset != "normal");
  const double scale = format.is_integer() ? static_cast<double>(KeyFormat<Bits>::sign >> 5U) : 1;
  // A float leaves the low bits of a wide key zero, and only some datasets mean their keys to tie.
  const bool has_no_ties = dataset == "uniform" || dataset == "normal" || dataset == "edges";
  const std::uint32_t noise = sizeof(Bits) == 8 && has_no_ties ? 0x1fffffffU : 0;
  generate(out, n, trial.random.fork(3), [=] OPJUDGE_HD(std::size_t i, std::uint32_t word) {
    const KeyConversion<Bits> conversion{format};
    return static_cast<Bits>((by_range ? conversion.by_range(floats[i]) : conversion.by_value(scale * floats[i])) ^
                             (word & noise));
  });
}

template <class Bits>
void fill_typed_keys(KeyFormat<Bits> format, void* memory, std::size_t n, const Trial& trial, Winners winners) {
  constexpr int width = 8 * sizeof(Bits);
  auto* out = static_cast<Bits*>(memory);
  const std::string& dataset = trial.subject.dataset;
  const Random random = trial.random.fork(0);
  const bool is_own = trial.own_data.values != nullptr;
  if (is_own) {
    fill_own_keys(format, out, n, trial.own_data, random);
  } else if (dataset == "uniform" && format.is_integer()) {
    fill_low_bits(out, n, 0, width, random);
  } else if (dataset == "shared_prefix") {
    Chooser chooser(random);
    const Bits prefix = KeyConversion<Bits>{format}.by_range(1000 * signed_unit(chooser.word()));
    fill_low_bits(out, n, prefix, chooser.between(2, width == 16 ? 7 : width * 5 / 8), random);
  } else {
    convert_floats(format, out, n, trial, winners);
  }
  if (is_own || (width == 16 && dataset == "uniform"))
    plant_winners_in_rows(format, out, 1, n, winners, trial.random.fork(4));
}

}  // namespace

void fill_keys(KeyType type, void* out, std::size_t n, const Trial& trial, Winners winners,
               KnownChecksum* checksum) {
  if (type == KeyType::f32) return fill_keys(static_cast<float*>(out), n, trial, winners, checksum);
  with_key_format(type, [&](auto format) { fill_typed_keys(format, out, n, trial, winners); });
}

}  // namespace opjudge
