// Fills an input and takes its checksum in one pass, which spares reading gigabytes back before every call.
#include "datasets/checksum.hpp"

namespace opjudge {
namespace {

template <class Convert>
std::uint64_t write_and_sum(void* out, std::size_t words, Random random, Checksum checksum, Convert convert) {
  auto* vectors = static_cast<Words*>(out);
  return sum<std::uint64_t>(words / 4, [=] OPJUDGE_HD(std::size_t i) {
    const Words drawn = random.block(i);
    const Words vector{convert(drawn.x), convert(drawn.y), convert(drawn.z), convert(drawn.w)};
    vectors[i] = vector;
    return checksum.term(i, vector);
  });
}

struct Unchanged {
  OPJUDGE_HD std::uint32_t operator()(std::uint32_t word) const { return word; }
};

struct UniformFloat {
  float bound;

  OPJUDGE_HD std::uint32_t operator()(std::uint32_t word) const {
    return bits_as<std::uint32_t>(bound * signed_unit(word));
  }
};

}  // namespace

KnownChecksum fill_words(std::uint32_t* out, std::size_t n, Random random, Checksum checksum) {
  if (n % 4 == 0) return write_and_sum(out, n, random, checksum, Unchanged{});
  fill_words(out, n, random);
  return std::nullopt;
}

KnownChecksum fill_uniform(float* out, std::size_t n, float bound, Random random, Checksum checksum) {
  if (n % 4 == 0) return write_and_sum(out, n, random, checksum, UniformFloat{bound});
  fill_uniform(out, n, bound, random);
  return std::nullopt;
}

}  // namespace opjudge
