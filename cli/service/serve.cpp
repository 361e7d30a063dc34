// opjudge serve: takes submissions over HTTP, and judges them into a results folder.
#include <malloc.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>

#include "cli/command.hpp"
#include "cli/current_step.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/served_profile.hpp"
#include "service/web/routes.hpp"
#include "service/web/server.hpp"

namespace opjudge::cli {
namespace {

// Threads inherit the mask, so only the one that waits for these hears them.
sigset_t block_endings() {
  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&endings, signal);
  sigprocmask(SIG_BLOCK, &endings, nullptr);
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  return endings;
}

// Each connection takes two.
void allow_more_descriptors() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 4096));
  setrlimit(RLIMIT_NOFILE, &files);
}

class ServeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("DIR", folder_);
    flags.text({"--listen", "HOST:PORT", "By default 127.0.0.1:8080; port 0 picks a free one"}, address_);
    contest_.declare(flags);
    contest_.declare_suite(flags);
    device_.declare(flags);
    slurm_.declare(flags);
    contest_.declare_limits(flags);
    contest_.declare_unconfined(flags);
  }

  Exit run(const Flags& /*flags*/) override {
    set_usual_step("");
    if (!slurm_.is_used) contest_.require_confinement();
    const sigset_t endings = block_endings();
    allow_more_descriptors();
    // Any request's thread may come to rank the board, and each thread's own heap would keep that memory.
    mallopt(M_ARENA_MAX, 1);
    service::HttpServer server(address_);
    prepare_folder("DIR", folder_);
    const DriverSettings judging{.backends = spelled_choices("--backend", device_.backends, backend_names()),
                                 .devices = {device_.number},
                                 .slurm = slurm_.chosen(),
                                 .profile = served_profile};
    service::Log log;
    service::Service service(folder_, {contest_.rule_flags(), judging}, log);
    service::Site site{service};
    server.start([&site](const service::HttpRequest& request) { return service::respond(site, request); });
    std::puts(("Serving " + service.folder()->contest().name + " at " + server.url()).c_str());
    std::fflush(stdout);
    if (service::all_teams(service.database()).empty())
      log.warn("there is no team yet; add one while this runs, as with `opjudge team add " + typed_form(folder_) +
               " my-team`");

    int signal = 0;
    sigwait(&endings, &signal);
    server.stop();
    service.wind_down(Seconds{slurm_.is_used ? 0 : 3});
    const DueQueue::Counts left = service.driver().queue().counts();
    log.note("stopped; " + std::to_string(left.waiting + left.running) + " judgings wait for the next start");
    std::_Exit(0);  // a judging that is under way cannot be called off, and its processes end with this one
  }

 private:
  std::string folder_;
  std::string address_ = "127.0.0.1:8080";
  ContestOptions contest_;
  DeviceOptions device_;
  SlurmOptions slurm_;
};

}  // namespace

std::shared_ptr<Command> serve_command() { return std::make_shared<ServeCommand>(); }

}  // namespace opjudge::cli
