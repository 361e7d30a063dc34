// Limits of control groups, from files as the kernel writes them.
#include "base/control_groups.hpp"

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

using ControlGroups = InFolder;

TEST_F(ControlGroups, OfVersion2CountUpToTheRoot) {
  write("proc/cgroup", "0::/slurm/job_7/step:0\n");
  write("proc/mountinfo", "30 24 0:26 / " + (folder() / "all").string() + " rw shared:4 - cgroup2 cgroup2 rw\n");
  EXPECT_FALSE(memory_limit_of_groups(folder() / "proc"));
  write("all/slurm/memory.max", "8589934592\n");
  write("all/slurm/job_7/memory.max", "1073741824\n");
  write("all/slurm/job_7/step:0/memory.max", "max\n");
  write("all/slurm/cpu.max", "max 100000\n");
  write("all/slurm/job_7/step:0/cpu.max", "250000 100000\n");
  EXPECT_EQ(memory_limit_of_groups(folder() / "proc"), mebibytes(1024));
  EXPECT_EQ(cores_allowed_by_groups(folder() / "proc"), 2.5);
}

TEST_F(ControlGroups, OfVersion1AreFoundInAContainer) {
  write("proc/cgroup", "5:cpu,cpuacct:/docker/ab\n4:memory:/docker/ab/inner\n0::/\n");
  write("proc/mountinfo", "1 0 0:1 /docker/ab " + (folder() / "memory").string() +
                              " ro - cgroup cgroup rw,memory\n" + "2 0 0:2 /docker/ab " +
                              (folder() / "cpu").string() + " ro - cgroup cgroup rw,cpu,cpuacct\n");
  write("memory/memory.limit_in_bytes", "9223372036854771712\n");
  write("memory/inner/memory.limit_in_bytes", "2097152\n");
  write("cpu/cpu.cfs_quota_us", "-1\n");
  write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(memory_limit_of_groups(folder() / "proc"), mebibytes(2));
  EXPECT_FALSE(cores_allowed_by_groups(folder() / "proc"));
}

}  // namespace
}  // namespace opjudge::testing
