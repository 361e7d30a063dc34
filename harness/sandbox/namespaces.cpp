// Namespaces, where the system allows them.
#include <fcntl.h>
#include <fmt/format.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/statvfs.h>

#include <fstream>
#include <map>

#include "base/descriptor.hpp"
#include "base/errors.hpp"
#include "harness/sandbox/layers.hpp"

namespace opjudge::layer {
namespace {

// Inside the new mount namespace, any folder will do as the place to build the new root.
constexpr const char* new_root = "/tmp";

struct Source {
  Descriptor opened;
  bool is_folder = false;
  bool writable = false;
};

// In order of path, so that a folder is mounted before what lies inside it. A link's own name and its target both
// count.
std::map<fs::path, Source> open_sources(const Policy& policy) {
  std::map<fs::path, Source> sources;
  for (const bool writable : {false, true}) {
    for (const fs::path& path : writable ? policy.writable : policy.readable) {
      std::error_code absent;
      const fs::path real = fs::canonical(path, absent);
      if (absent) continue;
      // A device node can be written on a read-only mount.
      const bool is_folder = fs::is_directory(real);
      const bool changeable = writable && !(is_folder && holds_devices(path));
      for (const fs::path& name : {path.lexically_normal(), real}) {
        sources[name] = {Descriptor(open(real.c_str(), O_PATH | O_CLOEXEC)), is_folder, changeable};
      }
    }
  }
  return sources;
}

void bind(const Source& source, const fs::path& target) {
  std::error_code present;
  if (fs::is_symlink(target, present)) return;  // inside a folder that is mounted, and its target has its own mount
  fs::create_directories(source.is_folder ? target : target.parent_path(), present);
  if (!fs::exists(target)) std::ofstream(target).put('\n');
  const std::string from = fmt::format("/proc/self/fd/{}", source.opened.get());
  if (mount(from.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr) != 0)
    throw_errno("cannot mount " + target.string());
  if (source.writable) return;
  // In a user namespace, the flags that a mount came with must be repeated.
  struct statvfs state{};
  statvfs(target.c_str(), &state);
  const unsigned long kept = state.f_flag & (MS_NOSUID | MS_NODEV | MS_NOEXEC);
  if (mount(nullptr, target.c_str(), nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | kept, nullptr) != 0)
    throw_errno("cannot protect " + target.string());
}

bool enter_mount_namespace() {
  return unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

// Some files of /proc let root change the whole machine, even with no capabilities.
bool mount_system_folders() {
  const fs::path root = new_root;
  for (const char* folder : {"tmp", "dev/shm"}) {
    fs::create_directories(root / folder);
    if (mount("none", (root / folder).c_str(), "tmpfs", 0, "size=1g") != 0) return false;
  }
  fs::create_directory(root / "proc");
  if (mount("none", (root / "proc").c_str(), "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) != 0) return false;
  for (const fs::directory_entry& part : fs::directory_iterator(root / "proc")) {
    const bool is_of_process = part.is_symlink() || part.path().filename() == "1";
    if (!is_of_process)
      bind({Descriptor(open(part.path().c_str(), O_PATH | O_CLOEXEC)), part.is_directory()}, part);
  }
  return true;
}

}  // namespace

bool enter_namespaces(bool own_network, Strings& layers) {
  const int wanted = CLONE_NEWIPC | (own_network ? CLONE_NEWNET : 0);
  const std::string user = fmt::format("{0} {0} 1", geteuid());
  const std::string group = fmt::format("{0} {0} 1", getegid());
  // Only an administrator can have the others without a user namespace.
  if (unshare(wanted) != 0) {
    if (unshare(CLONE_NEWUSER | wanted) != 0) return false;
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << user;
    std::ofstream("/proc/self/gid_map") << group;
    layers.emplace_back("user namespace");
  }
  if (own_network) layers.emplace_back("network namespace");
  layers.emplace_back("ipc namespace");
  return true;
}

// Landlock keeps a process from reading a file, but not from asking whether it exists and when it has changed.
bool cover_hidden_folder(const Policy& policy) {
  if (policy.hidden.empty() || !enter_mount_namespace()) return false;
  const fs::path here = fs::current_path();
  const std::map<fs::path, Source> sources = open_sources(policy);
  if (mount("none", policy.hidden.c_str(), "tmpfs", 0, "size=1m,mode=755") != 0) return false;
  for (const auto& [name, source] : sources) {
    const fs::path inside = name.lexically_relative(policy.hidden);
    if (!inside.empty() && inside != "." && *inside.begin() != "..") bind(source, name);
  }
  std::error_code as_it_was;
  fs::current_path(here, as_it_was);
  return true;
}

bool hide_by_mounts(const Policy& policy) {
  if (!enter_mount_namespace()) return false;
  const fs::path here = fs::current_path();
  const std::map<fs::path, Source> sources = open_sources(policy);
  if (mount("none", new_root, "tmpfs", 0, "size=1m") != 0) return false;
  if (policy.is_for_tool && !mount_system_folders()) return false;
  for (const auto& [name, source] : sources) {
    if (!policy.is_for_tool || !name.native().starts_with("/proc/")) bind(source, new_root / name.relative_path());
  }
  // With its capabilities gone, a process cannot leave a chroot.
  if (mount(nullptr, new_root, nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY, nullptr) != 0 || chroot(new_root) != 0 ||
      chdir(here.c_str()) != 0) {
    throw_errno("cannot enter the new root");
  }
  return true;
}

bool raise_loopback() {
  const Descriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{};
  std::string_view("lo").copy(request.ifr_name, IFNAMSIZ);
  request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  return ioctl(any.get(), SIOCSIFFLAGS, &request) == 0;
}

}  // namespace opjudge::layer
