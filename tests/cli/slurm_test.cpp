// score --slurm, against a real Slurm that the test starts on the loopback address.
#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>

#include <csignal>

#include "tests/support/contest.hpp"

namespace opjudge::testing {
namespace {

constexpr const char* slurm_settings = R"(ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={0}
SlurmdPort={1}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
KillWait=1
MaxArraySize=3
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=node Default=YES State=UP
PartitionName=quiet Nodes=node Hidden=YES State=UP
)";

int free_port() {
  const Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  return bind(probe.get(), generic, size) == 0 && getsockname(probe.get(), generic, &size) == 0
             ? ntohs(address.sin_port)
             : 0;
}

class Slurm : public SmallContest {
 protected:
  void SetUp() override {
    if (!fs::exists("/usr/sbin/slurmctld") || !fs::exists("/usr/sbin/slurmd") || find_program("sbatch").empty())
      GTEST_SKIP() << "Slurm is not installed";
    rules();
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    const std::string text = fmt::format(
        fmt::runtime(slurm_settings), free_port(), free_port(), fmt::arg("host", split(host.data(), '.')[0]),
        fmt::arg("user", getpwuid(geteuid())->pw_name), fmt::arg("folder", folder().string()));
    cluster_ = {"SLURM_CONF=" + write("slurm.conf", text).string()};
    for (const char* part : {"state", "spool"}) fs::create_directory(folder() / part);
    const Descriptor log(open((folder() / "slurm.log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    controller_.emplace(Command{{"/usr/sbin/slurmctld", "-D"}, cluster_, folder(), {log.get(), log.get()}});
    ASSERT_TRUE(soon([&] { return contains(read_file(folder() / "slurm.log"), "Running as primary"); }))
        << read_file(folder() / "slurm.log");
    node_.emplace(Command{{"/usr/sbin/slurmd", "-D", "-N", "node"}, cluster_, folder(), {log.get(), log.get()}});
  }

  std::string ask(Strings command) const {
    command[0] = find_program(command[0]);
    return std::string(trim(execute(command, cluster_).out));
  }
  std::string running() const { return ask({"squeue", "-a", "-h", "-r", "-t", "R", "-o", "%i"}); }

  Strings cluster_;
  std::optional<Child> controller_, node_;
};

TEST_F(Slurm, ALostTaskIsSubmittedAgain) {
  Strings due{"reference accepted"};
  for (const std::string team : {"t0", "t1", "t2 $(x)", "t3", "t4"}) {
    enter(team, team == "t3" ? wrong_sum : slow_sum(100));
    due.push_back(team + (team == "t3" ? " wrong_answer" : " accepted"));
  }
  const std::string counting = fmt::format("#!/bin/sh\necho >>'{}/questions'\nexec '{}' \"$@\"\n",
                                           folder().string(), find_program("squeue").string());
  fs::permissions(write("bin/squeue", counting), fs::perms::owner_all);
  const Clock::time_point start = Clock::now();
  const std::unique_ptr<Child> batch =
      start_opjudge(score_with({"--slurm", "--tasks", "5", "--slurm-arg=--time=5", "--out", "100% out"}),
                    {cluster_[0], fmt::format("PATH={}/bin:/usr/bin:/bin", folder().string())});
  ASSERT_TRUE(soon([&] { return !running().empty(); }))
      << read_file(folder() / "log") << read_file(folder() / "slurm.log");
  ask({"scancel", "--full", "--signal=KILL", split(running(), '\n').at(0)});
  EXPECT_TRUE(batch->wait_for(Seconds{300}).value().clean());
  const std::string log = read_file(folder() / "log");
  for (const char* words : {"submitted 3 tasks", "submitted 1 task ", "judged 5 of 5"})
    EXPECT_THAT(log, HasSubstr(words));
  EXPECT_EQ(verdicts("100% out"), due);
  EXPECT_LE(read_if_present(folder() / "questions").size(), (Clock::now() - start) / Seconds{30});
}

TEST_F(Slurm, AServedContestIsJudgedThereUnderTheRulesThatWereTakenUp) {
  const Result added = opjudge({"team", "add", "out", "a $(x)"});
  if (contains(added.err, "built without")) GTEST_SKIP() << "the service is not built";
  const std::unique_ptr<Child> service =
      start_opjudge({"serve", "out", "--slurm", "--listen", "127.0.0.1:0"}, cluster_);
  ASSERT_TRUE(soon([&] { return contains(read_file(folder() / "log"), "http://"); }));
  const std::string log = read_file(folder() / "log");
  const Strings server{"OPJUDGE_SERVER=" + split(log.substr(log.find("http://")), '\n')[0],
                       "OPJUDGE_TOKEN=" + added.out};
  write("contest.yaml", "broken: [");
  EXPECT_THAT(opjudge({"submit", write("reduce_sum.cpp", honest_sum())}, server).out, HasSubstr("accepted"));
  EXPECT_THAT(opjudge({"submit", write("reduce_sum.cpp", wrong_sum), "--test"}, server).out,
              HasSubstr("wrong_answer"));
  EXPECT_EQ(judgings_of("a $(x)"), 1);
  EXPECT_TRUE(soon([&] { return ask({"squeue", "-h"}).empty(); }));
}

TEST_F(Slurm, AnInterruptCancelsTheJobs) {
  enter("a", slow_sum(9000));
  EXPECT_THAT(opjudge(score_with({"--slurm", "--slurm-arg=--partition=none"}), cluster_).err,
              HasSubstr("Slurm refused the job"));
  Strings variables = cluster_;
  variables.insert(variables.end(), {"SQUEUE_PARTITION=all", "SQUEUE_STATES=FAILED", "SCANCEL_PARTITION=all"});
  const std::unique_ptr<Child> batch =
      start_opjudge(score_with({"--slurm", "--slurm-arg=--partition=quiet"}), variables);
  ASSERT_TRUE(soon([&] { return !running().empty(); }));
  EXPECT_FALSE(batch->wait_for(Seconds{1}));
  EXPECT_THAT(read_file(folder() / "log"), Not(HasSubstr("lost")));
  kill(batch->id(), SIGINT);
  EXPECT_EQ(batch->wait_for(Seconds{60}).value().code, 130);
  EXPECT_EQ(running(), "");
  EXPECT_TRUE(soon([&] { return ask({"squeue", "-a", "-h"}).empty(); }));
}

}  // namespace
}  // namespace opjudge::testing
