// The command line: runs one command, and turns failures into exit statuses.
#include <cstdio>

#include "base/errors.hpp"
#include "cli/command.hpp"
#include "harness/languages/cache.hpp"

namespace {

int complain(const std::exception& error, opjudge::cli::Exit status) {
  std::fputs(("opjudge: " + opjudge::printable(error.what(), true) + "\n").c_str(), stderr);
  return static_cast<int>(status);
}

}  // namespace

int main(int argc, char** argv) {
  using opjudge::cli::Exit;
  try {
    const Exit status = opjudge::cli::run_command_line(argc, argv);
    opjudge::cache::release();
    return static_cast<int>(status);
  } catch (const opjudge::InputError& error) {
    return complain(error, Exit::bad_input);
  } catch (const std::exception& error) {
    return complain(error, Exit::judge_failed);
  }
}
