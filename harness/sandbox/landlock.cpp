// Landlock. Its newer rights are spelled out here, since Debian 12's header lacks them.
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>

#include "base/descriptor.hpp"
#include "base/errors.hpp"
#include "harness/sandbox/layers.hpp"

namespace opjudge::layer {
namespace {

constexpr std::uint64_t first_rights = (1U << 13U) - 1;
constexpr std::uint64_t refer = 1U << 13U;     // from version 2
constexpr std::uint64_t truncate = 1U << 14U;  // from version 3
constexpr std::uint64_t read_rights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t write_rights =
    read_rights | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE |
    LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_MAKE_SYM | refer | truncate;
constexpr std::uint64_t file_rights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | truncate;

struct Handled {
  std::uint64_t files;
  std::uint64_t network;  // binding and connecting TCP, from version 4
  std::uint64_t scopes;   // abstract sockets and signals, from version 6
};

long version() { return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION); }

// A rule holds for an inode. When memory is short, Linux forgets the inodes of /proc that nobody has open and later
// makes new ones, which the rule does not cover. The copy grants nothing: it can be neither read nor written.
void keep_open_for_good(const Descriptor& path) {
  constexpr int above_usual_descriptors = 200;
  if (fcntl(path.get(), F_DUPFD, above_usual_descriptors) < 0) throw_errno("cannot keep a part of /proc open");
}

void allow(const Descriptor& rules, const fs::path& path, std::uint64_t rights) {
  const Descriptor target(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!target) return;
  if (path.native().starts_with("/proc/")) keep_open_for_good(target);
  const landlock_path_beneath_attr rule{fs::is_directory(path) ? rights : rights & file_rights, target.get()};
  if (syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
    throw_errno("Landlock refused a rule for " + path.string());
}

}  // namespace

bool has_landlock() { return version() > 0; }

bool landlock(const Policy& policy) {
  const long known = version();
  if (known <= 0) return false;
  const Handled handled{first_rights | (known >= 2 ? refer : 0) | (known >= 3 ? truncate : 0), known >= 4 ? 3U : 0U,
                        known < 6              ? 0U
                        : policy.local_sockets ? 2U
                                               : 3U};
  const Descriptor rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!rules) throw_errno("cannot make a Landlock rule set");
  for (const fs::path& path : policy.readable) allow(rules, path, read_rights);
  for (const fs::path& path : policy.writable)
    allow(rules, path, (holds_devices(path) ? read_rights | file_rights : write_rights) & handled.files);
  if (syscall(SYS_landlock_restrict_self, rules.get(), 0) != 0) throw_errno("cannot enter the Landlock rule set");
  return true;
}

}  // namespace opjudge::layer
