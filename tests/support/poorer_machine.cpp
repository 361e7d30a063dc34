// Runs a program as it would run on a machine that offers less.
// Usage: poorer_machine LACK[,LACK] PROGRAM ARGUMENT..., where a lack is root, namespaces, landlock, room,
// execution, stack, listener or nothing. With no room, the folder ./small is a disk with 20 KiB left; with no
// execution, the folder ./noexec is mounted so; with no stack, its hard limit is 4 MiB. With no listener, seccomp's
// only one is taken, and says that Landlock is that of Linux 5.13.
#include <grp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <string>

namespace {

bool enter_a_mount_namespace() {
  const std::string user = "0 " + std::to_string(geteuid()) + " 1";
  const std::string group = "0 " + std::to_string(getegid()) + " 1";
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
  std::ofstream("/proc/self/setgroups") << "deny";
  std::ofstream("/proc/self/uid_map") << user;
  std::ofstream("/proc/self/gid_map") << group;
  return true;
}

bool fill_a_disk() {
  return enter_a_mount_namespace() && mount("none", "small", "tmpfs", 0, "size=64k") == 0 &&
         std::ofstream("small/.ballast") << std::string(44000, 'x');
}

void answer_with_first_version(int listener) {
  if (fork() != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (;;) {
    seccomp_notif request{};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) continue;
    seccomp_notif_resp response{.id = request.id, .val = 1, .error = 0, .flags = 0};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const auto lacks = [&](const char* what) { return std::strstr(argv[1], what) != nullptr; };
  constexpr unsigned nobody = 65534;
  if (lacks("root") && geteuid() == 0 && (setgroups(0, nullptr) != 0 || setgid(nobody) != 0 || setuid(nobody) != 0))
    return 3;
  if (lacks("room") && !fill_a_disk()) return 77;
  if (lacks("execution") && (!enter_a_mount_namespace() || mount("none", "noexec", "tmpfs", MS_NOEXEC, "") != 0))
    return 77;
  if (const rlimit stack{4 << 20, 4 << 20}; lacks("stack") && setrlimit(RLIMIT_STACK, &stack) != 0) return 3;
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  if (lacks("namespaces")) seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(unshare), 0);
  if (lacks("landlock")) seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
  const scmp_arg_cmp asks_for_version{2, SCMP_CMP_EQ, 1, 0};
  if (lacks("listener"))
    seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY, SCMP_SYS(landlock_create_ruleset), 1, &asks_for_version);
  if (seccomp_load(filter) != 0) return 3;
  if (lacks("listener")) answer_with_first_version(seccomp_notify_fd(filter));
  execv(argv[2], argv + 2);
  std::perror(argv[2]);
  return 3;
}
