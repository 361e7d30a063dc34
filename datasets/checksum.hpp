// The checksum by which the referee tells that an input is unchanged.
#pragma once

#include <opjudge/datasets.hpp>

namespace opjudge {

// What the referee's guards draw from. No generator uses this stream for data.
inline Random secret_of(const Trial& trial) { return trial.random.fork(0xffffffffU); }

// A sum of products of words with pads that depend on the position and on a secret, so no change can be made to
// cancel out.
struct Checksum {
  Words key{};

  static Checksum for_trial(const Trial& trial) { return {secret_of(trial).fork(1).block(0)}; }

  OPJUDGE_HD std::uint64_t term(std::size_t position, Words v) const {
    std::uint32_t pad = (static_cast<std::uint32_t>(position) ^ key.x) * (key.y | 1U);
    pad ^= pad >> 15U;
    return std::uint64_t{v.x + pad} * (v.y + (pad ^ key.z)) +
           std::uint64_t{v.z + (pad ^ key.w)} * (v.w - pad + key.x);
  }
};

// These write what fill_words and fill_uniform do, and take the checksum in the same pass. There is none unless
// n is a multiple of four, since it would cover bytes past the end.
KnownChecksum fill_words(std::uint32_t* out, std::size_t n, Random random, Checksum checksum);
KnownChecksum fill_uniform(float* out, std::size_t n, float bound, Random random, Checksum checksum);

}  // namespace opjudge
