// Reading what the compiler, the profiler and the sanitizers report.
#include "harness/languages/resources.hpp"

#include "harness/inspect/counters.hpp"
#include "harness/inspect/sanitizers.hpp"
#include "tests/support/support.hpp"

namespace opjudge::testing {
namespace {

TEST(Resources, AKernelIsNotGivenTheFrameOfAFunctionThatItCalls) {
  std::string log =
      "a.cu(1): warning: kept\nptxas info    : Compiling entry function '_Z1kILi4EEvPf' for 'sm_86'\nptxas info    "
      ": Function properties for _Z1kILi4EEvPf\n"
      "    8 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads\nptxas info    : Used 40 registers, "
      "used 1 barriers, 1024 bytes smem\n"
      "ptxas info    : Function properties for helper\n    99 bytes stack frame, 99 bytes spill stores, 99 bytes "
      "spill loads\n" +
      launch_bounds_in(
          ".visible .entry other(\n)\n{ }\n.entry _Z1kILi4EEvPf(\n.param .u64 p\n)\n.maxntid 512, 1, "
          "1\n.minnctapersm 3\n{\n");
  const KernelResources kernel = take_resources(log).at(0);
  EXPECT_EQ(log, "a.cu(1): warning: kept\n");
  EXPECT_THAT((std::array{kernel.registers, kernel.stack_bytes, kernel.spill_stores, kernel.spill_loads,
                          kernel.shared_bytes}),
              ElementsAre(40, 8, 4, 12, 1024));
  EXPECT_EQ(spill_warning(kernel),
            "k<4> spills 4 bytes to local memory, with 40 registers a thread. __launch_bounds__(512, 3) allows 40; "
            "__launch_bounds__(512, 1) would allow 128.");
}

TEST(Resources, ARemarkTakesItsIncludesAndItsQuoteAlong) {
  const std::string warning = "In file included from unit.hip:2:\na.hip:1:1: warning: kept\n";
  std::string log = warning +
                    "In file included from unit.hip:2:\nIn file included from a.hip:1:\n"
                    "b.h:3:1: remark: Function Name: k [-Rpass-analysis=kernel-resource-usage]\nvoid k() {\n^\n"
                    "b.h:3:1: remark:     VGPRs: 7 [-Rpass-analysis=kernel-resource-usage]\n";
  EXPECT_EQ(take_resources(log).at(0).registers, 7);
  EXPECT_EQ(log, warning);
}

TEST(Resources, OccupancyTakesTheTightestLimit) {
  const auto occupancy = [](int registers, int shared, int threads) {
    const Occupancy found = occupancy_of(
        {.architecture = "sm_90a", .registers = registers, .shared_bytes = shared, .bound_threads = threads});
    return std::to_string(std::lround(64 * found.share)) + " warps, " + found.limit;
  };
  EXPECT_EQ(occupancy(32, 0, 256), "64 warps, threads");
  EXPECT_EQ(occupancy(33, 0, 256), "48 warps, registers");
  EXPECT_EQ(occupancy(16, 48 << 10, 128), "16 warps, shared memory");
  EXPECT_EQ(occupancy(16, 0, 32), "32 warps, blocks");
}

TEST(Counters, AreReadByTheirHeadingsAndARefusalIsSaid) {
  const std::vector<Counter> counters = parse_ncu(
      "==PROF== Connected\n\"ID\",\"Kernel Name\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n"
      "\"0\",\"_Z1kPf\",\"dram__bytes_read.sum\",\"byte\",\"1,234\"\n\"0\",\"_Z1kPf\",\"lts__t_sectors.sum\",\"\","
      "\"n/a\"\n");
  ASSERT_EQ(counters.size(), 1);
  EXPECT_EQ(counters[0].kernel + " " + counters[0].group, "1 k memory");
  EXPECT_EQ(counters[0].value, 1234);
  EXPECT_THROW(parse_ncu("==ERROR== ERR_NVGPUCTRPERM - no permission"), Unavailable);
}

TEST(Counters, OfRocprofAreThoseBetweenTheMarks) {
  const std::vector<Counter> counters = parse_rocprof(
      "Index,KernelName,FetchSize,BeginNs,EndNs\n0,\"fill() [clone .kd]\",9,0,1\n1,\"opjudge_mark.kd\",0,2,3\n"
      "2,\"void add<float, 4>(float*) [clone "
      ".kd]\",77.5,100,350\n3,\"opjudge_mark.kd\",0,400,401\n4,\"check()\",9,500,501\n");
  ASSERT_EQ(counters.size(), 2);
  EXPECT_EQ(counters[0].kernel, "1 add<float, 4>");
  EXPECT_THAT((std::array{counters[0].value, counters[1].value}), ElementsAre(250, 77.5));
}

TEST(Counters, OfRocprofv3AreGatheredFromARowEach) {
  const std::vector<Counter> counters =
      parse_rocprof(R"csv("Dispatch_Id","Grid_Size","Kernel_Name","Counter_Name","Counter_Value"
1,64,"opjudge_mark","TCC_HIT_sum",0
10,64,"opjudge_mark","TCC_HIT_sum",0
2,512,"void add<float, 4>(float*)","TCC_HIT_sum",30
2,512,"void add<float, 4>(float*)","TCC_MISS_sum",10
11,64,"check()","TCC_HIT_sum",5
)csv");
  ASSERT_EQ(counters.size(), 2);
  EXPECT_EQ(counters[1].kernel + ": " + counters[1].label, "1 add<float, 4>: L2 hit rate");
  EXPECT_THAT((std::array{counters[0].value, counters[1].value}), ElementsAre(512, 75));
}

TEST(Sanitizers, AFaultInAHeaderNamesTheHeader) {
  const Sources sources{.name = "dot.cu", .headers = {{"detail/sum.cuh", ""}}};
  EXPECT_EQ(first_fault("========= COMPUTE-SANITIZER\n========= Invalid __global__ read of size 4 bytes\n========= "
                        "    at f()+0x10 in sum.cuh:7\n=========  in __main__:3\n",
                        sources),
            "detail/sum.cuh:7: Invalid __global__ read of size 4 bytes");
  EXPECT_EQ(first_fault("========= ERROR SUMMARY: 0 errors\n", sources), "");
}

}  // namespace
}  // namespace opjudge::testing
