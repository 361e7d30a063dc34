// Which back ends a PyTorch can use.
#include "harness/languages/python/fork_server.hpp"

#include <fmt/format.h>

#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

class TorchBuiltFor : public InFolder, public ::testing::WithParamInterface<std::string> {};

TEST_P(TorchBuiltFor, ServesThatBackEndAndTheCpuAndSaysWhyNoOther) {
  const Interpreter& real = find_interpreter(test_python());
  if (!real.obstacle.empty()) GTEST_SKIP() << real.obstacle;
  write(
      "sitecustomize.py",
      fmt::format("from torch import version\nversion.cuda = version.hip = None\nversion.{} = '1.0'", GetParam()));
  Interpreter interpreter = real;
  interpreter.program = write("python", fmt::format("#!/bin/sh\nPYTHONPATH='{}' exec '{}' \"$@\"",
                                                    folder().string(), real.program.string()));
  fs::permissions(interpreter.program, fs::perms::owner_all);

  const ForkServer server = fork_server_of(interpreter, false);
  for (const Backend& backend : all_backends()) {
    if (backend.name == "cpu" || backend.name == GetParam()) {
      EXPECT_EQ(server.obstacle_for(backend), "");
    } else {
      EXPECT_THAT(server.obstacle_for(backend), ::testing::StartsWith("PyTorch was not built for " + backend.name));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, TorchBuiltFor, ::testing::ValuesIn(backend_names()),
                         [](const auto& backend) { return backend.param; });

}  // namespace
}  // namespace opjudge::testing
