// The order in which the layers of confinement go on.
#include "harness/sandbox/layers.hpp"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <sched.h>
#include <array>

#include "base/errors.hpp"
#include "harness/sandbox/process/child.hpp"

namespace opjudge {
namespace {

void limit(decltype(RLIMIT_CORE) resource, rlim_t most) {
  rlimit now{};
  getrlimit(resource, &now);
  now.rlim_cur = now.rlim_max = std::min(now.rlim_max, most);
  if (setrlimit(resource, &now) != 0) throw_errno("cannot set a resource limit");
}

void drop_privileges() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> none{};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(SYS_capset, &header, none.data()) != 0)
    throw_errno("cannot drop privileges");
}

void set_limits(const Policy& policy) {
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_NOFILE, 1024);
  limit(RLIMIT_FSIZE, count_of(policy.file_size));
  if (policy.address_space != Bytes{}) limit(RLIMIT_AS, count_of(policy.address_space));
}

}  // namespace

Strings confine_access(const Policy& policy) {
  Strings layers{"limits"};
  if (policy.enforced) {
    const bool may_mount = layer::enter_namespaces(!policy.local_sockets, layers);
    if (may_mount && layer::cover_hidden_folder(policy)) layers.emplace_back(hidden_folder_layer);
    if (may_mount && !layer::has_landlock() && layer::hide_by_mounts(policy))
      layers.emplace_back("mount namespace");
    drop_privileges();
    if (layer::landlock(policy)) layers.emplace_back("landlock");
    die_with_parent();  // a change of credentials forgets it
  }
  set_limits(policy);
  return layers;
}

bool prepare_namespaces_for_tool() {
  Strings layers;
  return layer::enter_namespaces(true, layers) && unshare(CLONE_NEWPID) == 0;
}

void confine_tool(const Policy& policy) {
  if (!layer::hide_by_mounts(policy) || !layer::raise_loopback()) throw_errno("cannot give a tool its namespaces");
  drop_privileges();
  set_limits(policy);
  if (!restrict_tool_calls()) throw_errno("cannot filter a tool's system calls");
}

bool is_confined(const Strings& layers) {
  return contains(layers, "seccomp") && (contains(layers, "landlock") || contains(layers, "mount namespace"));
}

}  // namespace opjudge
