// What a fork server is asked for.
#include "harness/sandbox/process/forked_child.hpp"

#include <sched.h>

#include <future>

#include "base/parallel.hpp"
#include "harness/sandbox/process/rendezvous.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

TEST(ForkedChild, IsToRunOnTheCoresOfTheThreadThatAsks) {
  const Rendezvous server;
  const std::size_t core = allowed_cores().back();
  std::future<void> client = std::async(std::launch::async, [&] {
    cpu_set_t set{};
    CPU_SET(core, &set);
    ASSERT_EQ(sched_setaffinity(0, sizeof set, &set), 0);
    EXPECT_THROW(ForkedChild(server.address(), {{"entry"}, {}, "folder", {STDERR_FILENO}}), std::runtime_error);
  });

  Child bystander({{"/bin/sleep", "60"}, {}, {}, {}});
  {
    const Descriptor connection = server.meet(bystander);
    std::uint64_t size = 0;
    ASSERT_EQ(read(connection.get(), &size, sizeof size), sizeof size);
    std::string request(size, '\0');
    ASSERT_EQ(read(connection.get(), request.data(), size), size);
    request.pop_back();
    EXPECT_THAT(split(request, '\0'), ElementsAre("folder", std::to_string(core), "0", "entry"));
  }
  client.get();
}

}  // namespace
}  // namespace opjudge::testing
