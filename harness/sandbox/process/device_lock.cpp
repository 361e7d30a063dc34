// The lock on a device. Its parts are ranges of one file, which are locked for each open description by itself.
#include "harness/sandbox/process/device_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace opjudge {
namespace {

constexpr std::string_view cores_prefix = "cores-";
constexpr Seconds longest_earned_turn{0.2};
constexpr std::size_t bytes_of_a_part = 1U << 16U;  // one for each core

// Several measurements can keep a door closed together, so that is the kind of lock that can be shared.
constexpr short closing = F_RDLCK;
constexpr short passing = F_WRLCK;

// Not in the cache: that is one user's, and may be shared by many machines.
Descriptor open_lock(const std::string& name) {
  for (const fs::path folder : {"/dev/shm", "/tmp"}) {
    const fs::path path = folder / ("opjudge-" + path_component(name) + ".turns");
    constexpr int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    if (const Descriptor made(open(path.c_str(), flags | O_CREAT | O_EXCL, 0666)); made) fchmod(made.get(), 0666);
    if (Descriptor file(open(path.c_str(), flags)); file) return file;
  }
  throw_errno("cannot make a lock for the device in /dev/shm or /tmp");
}

struct flock range_of(auto part, std::size_t first, std::size_t count, short kind) {
  return {.l_type = kind,
          .l_whence = SEEK_SET,
          .l_start = static_cast<off_t>(static_cast<std::size_t>(part) * bytes_of_a_part + first),
          .l_len = static_cast<off_t>(count)};
}

}  // namespace

DeviceLock::DeviceLock(const std::string& identity, Use use, WaitListener listener)
    : listener_(std::move(listener)) {
  const bool is_of_cores = identity.starts_with(cores_prefix);
  file_ = open_lock(is_of_cores ? "cores" : identity);
  for (const std::string& number : is_of_cores ? split(identity.substr(cores_prefix.size()), '-') : Strings{"0"}) {
    const std::size_t core = std::stoul(number);
    if (!runs_.empty() && runs_.back().first + runs_.back().count == core) {
      ++runs_.back().count;
    } else {
      runs_.push_back({core});
    }
  }
  set(use);
}

DeviceLock DeviceLock::of_cores(Use use) {
  return DeviceLock(fmt::format("{}{}", cores_prefix, fmt::join(allowed_cores(), "-")), use);
}

// All holders take the parts and the cores in one order, so two cannot each wait for the other.
void DeviceLock::take(Part part, short kind) {
  for (const Run& run : runs_) {
    struct flock range = range_of(part, run.first, run.count, kind);
    if (fcntl(file_.get(), F_OFD_SETLK, &range) == 0) continue;
    const auto start = Clock::now();
    if (listener_) listener_(true);
    if (TEMP_FAILURE_RETRY(fcntl(file_.get(), F_OFD_SETLKW, &range)) != 0) throw_errno("cannot lock the device");
    if (listener_) listener_(false);
    waited_ += Clock::now() - start;
  }
}

void DeviceLock::release(Part part) const {
  struct flock range = range_of(part, 0, bytes_of_a_part, F_UNLCK);
  fcntl(file_.get(), F_OFD_SETLK, &range);
}

void DeviceLock::release_all_but(Part kept) const {
  for (const Part part : {Part::stoppable_room, Part::stoppable_door, Part::shared_room, Part::shared_door}) {
    if (part != kept) release(part);
  }
}

void DeviceLock::enter(Part door, Part room) {
  // Then no measurement is under way, and none can begin in between.
  const bool keeps_measurements_out = use_ == Use::exclusive || (use_ == Use::shared && room != Part::shared_room);
  if (!keeps_measurements_out) {
    release_all_but(door);
    take(door, passing);
  }
  take(room, F_RDLCK);
  release_all_but(room);
}

void DeviceLock::set(Use use) {
  if (use == use_ && (use != Use::shared || has_earned_turn() || !is_wanted())) return;
  if (use == Use::shared) {
    const Seconds waited_before = waited_;
    enter(Part::shared_door, Part::shared_room);
    earned_until_ = Clock::now() + std::min(waited_ - waited_before, longest_earned_turn);
  } else if (use == Use::stoppable) {
    enter(Part::stoppable_door, Part::stoppable_room);
  } else {
    release_all_but(Part::shared_door);
    release(Part::shared_door);
  }
  if (use == Use::exclusive) take_alone();
  use_ = use;
}

void DeviceLock::take_alone() {
  // A newcomer waits with the sharers, or measurements that overlap could keep those out for good.
  if (use_ == Use::none) take(Part::shared_door, passing);
  take(Part::shared_door, closing);
  take(Part::shared_room, F_WRLCK);
  // Compilers have gone on until now.
  take(Part::stoppable_door, closing);
  take(Part::stoppable_room, F_WRLCK);
}

bool DeviceLock::is_wanted() const {
  if (use_ != Use::shared && use_ != Use::stoppable) return false;
  const Part door = use_ == Use::shared ? Part::shared_door : Part::stoppable_door;
  return std::ranges::any_of(runs_, [&](const Run& run) {
    struct flock range = range_of(door, run.first, run.count, passing);
    return fcntl(file_.get(), F_OFD_GETLK, &range) == 0 && range.l_type == closing;
  });
}

void DeviceLock::give_way() { enter(Part::stoppable_door, Part::stoppable_room); }

}  // namespace opjudge
