// The buffers of one job, and the guards around and inside them. Compiled for each back end's device.
#include "harness/tasks/checks/workspace.hpp"

#include <opjudge/datasets.hpp>
#include <utility>

namespace opjudge {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t band_before = 4096;
constexpr std::size_t band_size = band_before + alignment;  // the most that one buffer has, on both sides together

std::size_t aligned(std::size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; }

// The two places must not overlap, since an entry may copy a new input to where its first one was. That
// doubles a buffer's memory, so a large output stays: a CUDA graph that keeps it has kept the inputs too.
std::size_t distance_to_move(const Buffer& buffer) {
  const bool stays = buffer.role == Role::output && buffer.bytes > count_of(mebibytes(1024));
  return stays ? 0 : band_before + aligned(buffer.bytes);
}

using device::scramble;

// All the guard bands as one run of positions, band_size for each buffer.
struct Bands {
  std::byte* starts[max_call_buffers];
  std::size_t sizes[max_call_buffers];
  std::uint64_t salt;

  // Null past the end of a band that is shorter than the most.
  OPJUDGE_HD std::byte* at(std::size_t position) const {
    const std::size_t buffer = position / band_size;
    const std::size_t offset = position % band_size;
    if (offset < band_before) return starts[buffer] - band_before + offset;
    const std::size_t past = offset - band_before;
    return past < (alignment - sizes[buffer] % alignment) % alignment ? starts[buffer] + sizes[buffer] + past
                                                                      : nullptr;
  }
  OPJUDGE_HD std::byte paint(std::size_t position) const {
    return static_cast<std::byte>(scramble(salt + position) >> 24U);
  }
};

Bands bands_of(const std::array<std::byte*, max_call_buffers>& starts, const std::vector<Buffer>& buffers,
               Random secret) {
  Bands bands{{}, {}, secret.fork(0).key};
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    bands.starts[i] = starts[i];
    bands.sizes[i] = buffers[i].bytes;
  }
  return bands;
}

void paint(Bands bands, std::size_t buffers) {
  for_each(buffers * band_size, [=] OPJUDGE_HD(std::size_t position) {
    if (std::byte* place = bands.at(position)) *place = bands.paint(position);
  });
}

detail::Tally damage(Bands bands, std::size_t buffers) {
  return sum<detail::Tally>(buffers * band_size, [=] OPJUDGE_HD(std::size_t position) {
    const std::byte* place = bands.at(position);
    return place == nullptr || *place == bands.paint(position) ? detail::Tally{} : detail::Tally{1, position};
  });
}

std::uint64_t checksum_of(const std::byte* start, std::size_t bytes, Checksum checksum) {
  const auto* vectors = reinterpret_cast<const Words*>(start);
  return sum<std::uint64_t>((bytes + sizeof(Words) - 1) / sizeof(Words),
                            [=] OPJUDGE_HD(std::size_t i) { return checksum.term(i, vectors[i]); });
}

}  // namespace

std::size_t total_bytes(const Plan& plan) {
  std::size_t total = 0;
  for (const Buffer& buffer : plan.buffers) total += buffer.bytes;
  return total;
}

std::size_t room_to_move(const Plan& plan) {
  std::size_t room = 0;
  for (const Buffer& buffer : plan.buffers) room += distance_to_move(buffer);
  return room;
}

std::size_t memory_needed(const Plan& plan) {
  return total_bytes(plan) + std::max(2 * total_bytes(plan), plan.check_bytes);
}

std::size_t spare_for(const std::vector<Plan>& plans) {
  std::size_t bytes = 0;
  for (const Plan& plan : plans) bytes = std::max({bytes, total_bytes(plan), plan.check_bytes});
  return bytes + count_of(mebibytes(256));
}

Workspace::Workspace(const std::vector<Plan>& plans, Kind kind, const Options& options)
    : options_(options), buffers_(plans.at(0).buffers) {
  if (buffers_.size() > max_call_buffers) {
    throw std::logic_error("the operator's plan has " + std::to_string(buffers_.size()) +
                           " buffers, and the most is " + std::to_string(max_call_buffers));
  }
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    std::size_t largest = 0;
    for (const Plan& plan : plans) {
      if (plan.buffers.size() != buffers_.size() || plan.buffers[i].role != buffers_[i].role) {
        throw std::logic_error("the operator's plan must list the same buffers for every case");
      }
      const Buffer& buffer = plan.buffers[i];
      largest = std::max(largest, aligned(buffer.bytes) + (options.movable_buffers ? distance_to_move(buffer) : 0));
    }
    using device::Sharing;
    const Sharing sharing = kind != Kind::shared ? Sharing::none
                            : is_writable(i)     ? Sharing::writable
                                                 : Sharing::read_only;
    mappings_.push_back(device::create_mapping(band_before + largest, sharing));
  }
  if (options.pool_bytes > 0)
    mappings_.push_back(device::create_mapping(options.pool_bytes, device::Sharing::writable));
}

void Workspace::lay_out(const Plan& plan, Trial& trial) {
  buffers_ = plan.buffers;
  secret_ = secret_of(trial);
  checksum_ = Checksum::for_trial(trial);
  if (options_.pool_bytes > 0) trial.buffers[buffers_.size()] = mappings_.back().memory.get();
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    starts_[i] = mappings_[i].memory.get() + mappings_[i].size - aligned(buffers_[i].bytes);
    if (are_buffers_moved_) starts_[i] -= distance_to_move(buffers_[i]);
    trial.buffers[i] = starts_[i];
    trial.types[i] = buffers_[i].type();
    if (role(i) != Role::output) continue;
    fill_words(reinterpret_cast<std::uint32_t*>(starts_[i]), (buffers_[i].bytes + 3) / 4,
               secret_.fork(2 + static_cast<std::uint32_t>(i)));
  }
}

void Workspace::seal(Trial& trial) {
  paint(bands_of(starts_, buffers_, secret_), buffers_.size());
  originals_.clear();
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (const KnownChecksum known = std::exchange(trial.checksums[i], std::nullopt); !is_writable(i))
      checksums_[i] = known ? *known : checksum_of(starts_[i], buffers_[i].bytes, checksum_);
    if (role(i) != Role::in_place) continue;
    std::byte* copy = originals_.emplace_back(buffers_[i].bytes).data();
    copy_bytes(copy, starts_[i], buffers_[i].bytes);
    trial.originals[i] = copy;
  }
}

std::uint64_t Workspace::digest(bool inputs) const {
  std::uint64_t digest = 0;
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (role(i) != (inputs ? Role::output : Role::input))
      digest = scramble(digest + checksum_of(starts_[i], buffers_[i].bytes, checksum_));
  }
  return digest;
}

device::WordSample Workspace::sample_without(Role left_out) const {
  device::WordSample sample{.salt = scramble(secret_.fork(0).stream + static_cast<std::uint64_t>(left_out))};
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (role(i) != left_out && buffers_[i].bytes > 0)
      sample.parts[sample.count++] = {starts_[i], buffers_[i].bytes};
  }
  return sample;
}

device::OutputSample Workspace::output_sample() const {
  device::OutputSample sample{.of_buffers = sample_without(Role::input)};
  if (!options_.returned_outputs) return sample;
  for (std::size_t i = 0; i < buffers_.size(); ++i)
    sample.shared[sample.shared_count++] = {starts_[i], buffers_[i].bytes};
  if (pool_bytes() > 0) sample.shared[sample.shared_count++] = {mappings_.back().memory.get(), pool_bytes()};
  return sample;
}

std::uint64_t Workspace::sample_digest(std::span<const device::OutputPlace> returned) const {
  const device::WordSample sample = output_sample().at(returned);
  return sum<std::uint64_t>(device::WordSample::terms,
                            [=] OPJUDGE_HD(std::size_t i) { return sample.term(static_cast<unsigned>(i)); });
}

std::string Workspace::illegal_write() const {
  if (const detail::Tally tally = damage(bands_of(starts_, buffers_, secret_), buffers_.size()); tally.count > 0) {
    const std::string& name = buffers_[tally.first / band_size].name;
    const std::size_t offset = tally.first % band_size;
    return offset < band_before
               ? "it wrote " + std::to_string(band_before - offset) + " bytes before the start of " + name
               : "it wrote past the end of " + name;
  }
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (!is_writable(i) && checksum_of(starts_[i], buffers_[i].bytes, checksum_) != checksums_[i]) {
      return "it changed its input " + buffers_[i].name;
    }
  }
  return "";
}

}  // namespace opjudge
