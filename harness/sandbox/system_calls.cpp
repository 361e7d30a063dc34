// The seccomp filters.
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <memory>
#include <stdexcept>

#include "base/errors.hpp"
#include "harness/sandbox/layers.hpp"
#include "harness/sandbox/supervisor.hpp"

namespace opjudge {
namespace {

class Filter {
 public:
  explicit Filter(std::uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {
    if (!context_) throw std::bad_alloc();
    seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_TSYNC, 1);
    seccomp_attr_set(context_.get(), SCMP_FLTATR_CTL_SSB,
                     1);  // or older kernels would slow the submission's stores
  }

  // Calls that this architecture lacks are passed over.
  void add(std::uint32_t action, std::string_view names, const std::vector<scmp_arg_cmp>& conditions = {}) {
    for (const std::string& name : split(names, ' ')) {
      const int call = seccomp_syscall_resolve_name(name.c_str());
      if (call >= 0 && seccomp_rule_add_array(context_.get(), action, call,
                                              static_cast<unsigned>(conditions.size()), conditions.data()) != 0) {
        throw std::runtime_error("seccomp refused a rule for " + name);
      }
    }
  }
  bool load() const { return seccomp_load(context_.get()) == 0; }
  Descriptor listener() const { return Descriptor(seccomp_notify_fd(context_.get())); }

 private:
  std::unique_ptr<void, decltype(&seccomp_release)> context_;
};

constexpr std::uint32_t allow = SCMP_ACT_ALLOW;
constexpr std::uint32_t refuse = SCMP_ACT_ERRNO(EPERM);
constexpr const char* calls_into_the_kernel =
    "io_uring_setup bpf perf_event_open userfaultfd keyctl add_key request_key";

scmp_arg_cmp equal(unsigned argument, int value) {
  return {argument, SCMP_CMP_EQ, static_cast<scmp_datum_t>(value), 0};
}
scmp_arg_cmp masked(unsigned argument, int mask, int value) {
  return {argument, SCMP_CMP_MASKED_EQ, static_cast<scmp_datum_t>(mask), static_cast<scmp_datum_t>(value)};
}

// A filter cannot both allow a call and refuse some uses of it, so these go in one of their own.
bool refuse_some_uses() {
  Filter filter(allow);
  // Terminals and sockets can be told to send signals, and file systems to change a file that is open for reading.
  for (const int family : {0x89, 0x66, 0x58, 0x94})
    filter.add(SCMP_ACT_ERRNO(ENOTTY), "ioctl", {masked(1, 0xff00, family << 8)});
  // All of the terminals' family but FIONBIO, which is all that differ from it in one of the last eight bits.
  for (int bit = 1; bit < 0x100; bit <<= 1)
    filter.add(SCMP_ACT_ERRNO(ENOTTY), "ioctl", {masked(1, 0xff00 | bit, (FIONBIO & 0xff00) | (~FIONBIO & bit))});
  // Landlock sees no truncation before its third version. A file with no name would escape the count of scratch
  // space.
  filter.add(refuse, "openat", {masked(2, O_TRUNC | O_WRONLY | O_RDWR, O_TRUNC)});
  filter.add(refuse, "openat", {masked(2, O_TRUNC | O_ACCMODE, O_TRUNC | O_ACCMODE)});
  filter.add(refuse, "openat", {masked(2, O_TMPFILE, O_TMPFILE)});
  return filter.load();
}

// What compilers and their drivers need. Starting a process and signalling one are left to the Supervisor.
void admit_programs(Filter& filter) {
  filter.add(allow,
             "execve wait4 waitid close_range getpgrp getpgid getsid getpriority getgroups getresuid getresgid");
  filter.add(allow, "rt_sigpending rt_sigtimedwait alarm setitimer getitimer timerfd_settime");
  // These do nothing, and say that they have worked. No process may leave the group, and Landlock does not keep the
  // others from files outside the scratch folder.
  filter.add(SCMP_ACT_ERRNO(0), "setsid setpgid umask chmod fchmodat fchown utimensat");
  filter.add(SCMP_ACT_ERRNO(ENOTSUP), "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr");
  // For Python's own library: asyncio, multiprocessing and SQLite. A connected pair of sockets leads nowhere else.
  filter.add(allow, "socketpair", {equal(0, AF_UNIX), masked(1, 0xf, SOCK_STREAM)});
  filter.add(allow, "recvfrom getsockname getsockopt shutdown symlink symlinkat");
  for (const int command : {F_GETLK, F_SETLK, F_SETLKW}) filter.add(allow, "fcntl", {equal(1, command)});
}

// With no Supervisor, numbers alone decide. Processes are then counted after they have started, as threads are.
void admit_without_supervisor(Filter& filter) {
  filter.add(allow, "fork vfork unlink unlinkat rmdir rename renameat renameat2");
  filter.add(allow, "clone", {{0, SCMP_CMP_MASKED_EQ, ~scmp_datum_t{flags_of_plain_child}, SIGCHLD}});
  filter.add(allow, "mkdir", {masked(1, S_IRWXU, S_IRWXU)});
  filter.add(allow, "mkdirat", {masked(2, S_IRWXU, S_IRWXU)});
  filter.add(SCMP_ACT_ERRNO(0), "fchmod");
}

// Sent over a socket, an open file would escape the count of scratch space. So only this descriptor may send any,
// and once it is closed no other can get its number.
Descriptor handover_for(int socket) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max = std::min<rlim_t>(files.rlim_cur, 1024) - 1;
  Descriptor copy(dup3(socket, static_cast<int>(files.rlim_cur), O_CLOEXEC));
  if (!copy || setrlimit(RLIMIT_NOFILE, &files) != 0) throw_errno("cannot copy the runner's socket");
  return copy;
}

Filter runner_filter(int socket, const Descriptor& handover, bool starts_processes, std::uint32_t otherwise) {
  Filter filter(otherwise);
  if (starts_processes) admit_programs(filter);
  if (starts_processes && otherwise == refuse) admit_without_supervisor(filter);
  filter.add(allow,
             "brk mmap munmap mremap mprotect madvise mincore msync mbind get_mempolicy set_mempolicy membarrier");
  filter.add(allow,
             "openat close read readv pread64 write writev pwrite64 lseek ftruncate ioctl dup dup2 dup3 pipe pipe2 "
             "eventfd2");
  filter.add(allow,
             "access faccessat faccessat2 stat lstat fstat newfstatat statx statfs fstatfs readlink readlinkat "
             "getdents64 getcwd");
  filter.add(allow, "creat preadv pwritev sendfile copy_file_range fadvise64 fsync fdatasync flock chdir fchdir");
  filter.add(allow, "fallocate", {equal(1, 0)});  // its other modes take space that a file's size does not show
  filter.add(allow, "poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait");
  filter.add(allow,
             "futex rseq set_robust_list set_tid_address sched_yield exit exit_group restart_syscall arch_prctl");
  filter.add(allow, "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack pause");
  filter.add(allow,
             "nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrandom "
             "uname sysinfo");
  filter.add(allow, "getpid getppid gettid getuid geteuid getgid getegid getcpu getrlimit");
  filter.add(allow,
             "sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min");
  filter.add(allow, "sched_setaffinity prlimit64", {equal(0, 0)});
  filter.add(allow, "sched_setaffinity", {equal(0, getpid())});
  filter.add(allow, "recvmsg", {equal(0, socket)});
  filter.add(allow, "sendmsg", {equal(0, handover.get())});
  filter.add(allow, "sendto", {equal(4, 0)});  // with no address
  for (const int command : {F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC})
    filter.add(allow, "fcntl", {equal(1, command)});
  for (const int option : {PR_SET_NAME, PR_GET_NAME}) filter.add(allow, "prctl", {equal(0, option)});
  // Threads, but no processes. clone3 keeps its flags where a filter cannot see them; told that it does not exist,
  // the C library uses clone. A thread with descriptors of its own could hide removed files from the referee.
  filter.add(allow, "clone", {masked(0, CLONE_THREAD | CLONE_FILES, CLONE_THREAD | CLONE_FILES)});
  filter.add(SCMP_ACT_ERRNO(ENOSYS), "clone3");
  // Signals to itself, but not the one that would undo the referee's SIGSTOP.
  for (const int signal :
       {SIGABRT, SIGTRAP, SIGILL, SIGFPE, SIGSEGV, SIGBUS, SIGKILL, SIGTERM, SIGINT, SIGSTOP, SIGUSR1, SIGUSR2}) {
    filter.add(allow, "kill", {equal(0, getpid()), equal(1, signal)});
    filter.add(allow, "tgkill", {equal(0, getpid()), equal(2, signal)});
  }
  return filter;
}

}  // namespace

std::optional<RunnerFilter> restrict_runner_calls(int socket, bool starts_processes) {
  if (!refuse_some_uses()) return std::nullopt;
  Descriptor handover = handover_for(socket);
  // That level is Linux 5.7's. Loading still fails in a container whose own filter has a listener.
  constexpr unsigned level_with_listener_for_all_threads = 6;
  if (seccomp_api_get() >= level_with_listener_for_all_threads) {
    if (const Filter filter = runner_filter(socket, handover, starts_processes, SCMP_ACT_NOTIFY); filter.load())
      return RunnerFilter{filter.listener(), std::move(handover)};
  }
  if (!runner_filter(socket, handover, starts_processes, refuse).load()) return std::nullopt;
  return RunnerFilter{{}, std::move(handover)};
}

bool restrict_tool_calls() {
  Filter filter(allow);
  filter.add(SCMP_ACT_ERRNO(0), "setsid setpgid");  // its processes are counted and stopped as one group
  filter.add(refuse, "unshare setns mount chroot");
  filter.add(refuse, calls_into_the_kernel);
  // The other families, such as that of a virtual machine's host, ignore the network namespace.
  filter.add(SCMP_ACT_ERRNO(EAFNOSUPPORT), "socket", {{0, SCMP_CMP_GT, AF_INET6, 0}});
  return filter.load();
}

bool restrict_compiler_calls() {
  Filter filter(allow);
  filter.add(
      refuse,
      "socket ptrace process_vm_readv process_vm_writev pidfd_open setsid setpgid unshare setns mount chroot");
  filter.add(refuse, calls_into_the_kernel);
  return filter.load();
}

}  // namespace opjudge
