// The datasets of drawn cases hold what the checks rely on, and the oracle's answer to each passes.
#include <cmath>
#include <numeric>
#include <opjudge/datasets.hpp>
#include <set>

#include "base/sha256.hpp"
#include "harness/referee/cross_check.hpp"
#include "harness/tasks/draw.hpp"
#include "tests/operators/on_device.hpp"

namespace opjudge::testing {
namespace {

using DrawnDatasets = OnDevice;

std::vector<float> floats_of(const FilledTrial& filled, int buffer) {
  return to_host(filled.trial.in<float>(buffer), filled.plan.buffers.at(static_cast<std::size_t>(buffer)).size());
}

std::vector<float> descending_keys(std::int64_t n, std::int64_t k, const std::string& dataset, int seed) {
  const Case subject{{{"n", n, ""}, {"k", k, ""}, {"order", 1, "descending"}}, dataset};
  return floats_of(FilledTrial("topk_pair", "f32_u32", subject, std::to_string(seed)), 0);
}

template <class T>
std::vector<T> numbers_of(const std::string& dataset, float bound) {
  constexpr std::size_t n = 9001;
  const Plan plan{.buffers = {input<T>("in", n)}};
  Workspace workspace({plan}, Workspace::Kind::own);
  Trial trial{.subject = {.dataset = dataset}};
  workspace.lay_out(plan, trial);
  fill_numbers(trial, 0, n, bound);
  return to_host(trial.in<T>(0), n);
}

template <class T>
std::pair<T, T> range_of(const std::string& dataset, float bound) {
  const auto [least, most] = std::ranges::minmax(numbers_of<T>(dataset, bound));
  return {least, most};
}

TEST_F(DrawnDatasets, NumbersAreOfTheBuffersType) {
  EXPECT_THAT(range_of<int>("uniform", 100), ::testing::Pair(-100, 100));
  EXPECT_THAT(range_of<std::int64_t>("integers", 9), ::testing::Pair(-9, 9));
  EXPECT_THAT(range_of<std::uint8_t>("uniform", 1000), ::testing::Pair(0, 255));
  EXPECT_THAT(range_of<std::int16_t>("special", 5), ::testing::Pair(-32768, 32767));
  const std::vector<float> floats = numbers_of<float>("normal", 1);
  EXPECT_EQ(numbers_of<double>("normal", 1), std::vector<double>(floats.begin(), floats.end()));
}

// The digests pin the inputs of version 2 of the checks: a stored seed must go on meaning the same data.
TEST_F(DrawnDatasets, AreTheSameEverywhereAndTheOracleAnswersThem) {
  const std::map<std::string, std::string> pinned{
      {"dot", "6f8a594979884fcf"},        {"elementwise", "693ffd0df9795178"}, {"gemm", "8c022581ae7713ab"},
      {"reduce_sum", "f6be71e7b63b34ae"}, {"sincos", "b3b331075337287f"},      {"sort_pair", "ede28b1ab3abfddf"},
      {"topk_pair", "d81c72f916aaf180"},  {"gemm fp8", "a84d2aa150a652fc"}};
  const Catalogue catalogue;
  for (const auto& [key, digest] : pinned) {
    const Strings words = split(key, ' ');  // an operator, and perhaps one optional variant
    const std::string& name = words.front();
    const Operator& op = catalogue.at(name);
    Strings parts;
    for (const std::string& variant : op.variants) {
      if (words.size() > 1 ? variant != words.back() : contains(op.optional_variants, variant)) continue;
      const std::vector<Case> listed = cases_for(read_cases(op.unranked, op, op.datasets), "cpu", variant);
      const DrawnChecks drawn = draw_checks(op, {"seed", "cpu", variant, op.datasets, listed, {listed.back()}, 2});
      EXPECT_GT(drawn.cases.size(), listed.size()) << name;
      for (const Case& subject : drawn.cases) {
        parts.push_back(subject.label());
        if (std::ranges::any_of(subject.parameters, [](const Parameter& p) { return p.value > 70'000; })) continue;
        FilledTrial filled(name, variant, subject);
        for (std::size_t i = 0; i < filled.plan.buffers.size(); ++i) {
          const std::vector<std::byte> bytes = filled.bytes(i);
          parts.push_back(sha256_hex({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
        }
        parts.push_back(std::to_string(bits_as<std::uint64_t>(filled.trial.scalars[0])));
        if (filled.plan.work > 500'000) continue;
        filled.solve();
        ASSERT_EQ(filled.task->check(filled.trial).mistake, "") << name << " " << variant << " " << subject.label();
      }
    }
    EXPECT_EQ(sha256_of_parts(parts).substr(0, 16), digest) << key;
  }
}

TEST_F(DrawnDatasets, DenseIntegersHaveNoZeroAndAnExactFloatSum) {
  for (const std::int64_t n : {1, 1000, 1 << 17, 1 << 22, (1 << 24) + 1}) {
    const FilledTrial filled("dot", "f32", {{{"n", n, ""}}, "dense_integers"});
    const std::vector<float> a = floats_of(filled, 0);
    const std::vector<float> b = floats_of(filled, 1);
    EXPECT_EQ(std::ranges::count(a, 0.F) + std::ranges::count(b, 0.F), 0) << n;
    EXPECT_EQ(std::inner_product(a.begin(), a.end(), b.begin(), 0.F),
              std::inner_product(a.begin(), a.end(), b.begin(), 0.0))
        << n;
  }
}

TEST_F(DrawnDatasets, EdgesPutWinnersInTheLastKeysAndInfiniteHasMoreThanK) {
  for (int seed = 0; seed < 20; ++seed) {
    const std::vector<float> edges = descending_keys(10'005, 10, "edges", seed);
    EXPECT_TRUE(std::all_of(edges.end() - 5, edges.end(), [](float key) { return key >= 600; }));
    EXPECT_LE(std::ranges::count_if(edges, [](float key) { return key > 500; }), 10);
    EXPECT_GT(std::ranges::count(descending_keys(10'005, 300, "infinite", seed), INFINITY), 300);
  }
}

TEST_F(DrawnDatasets, KeysAreNeverNan) {
  for (const auto& [dataset, enabler] : DrawPlan(*Catalogue().at("topk_pair").draw_plan).datasets) {
    for (int seed = 0; seed < 50; ++seed) {
      // Only the datasets that `special` enables may leave the ordinary range.
      const float bound = enabler == "special" ? INFINITY : 1001;
      EXPECT_TRUE(std::ranges::all_of(descending_keys(500, 1 + 10 * seed, dataset, seed),
                                      [&](float key) { return std::abs(key) <= bound; }))
          << dataset << " " << seed;
    }
  }
}

TEST_F(DrawnDatasets, NearZerosHoldTheHardestFloatOfAll) {
  std::set<float> seen;
  for (const char* seed : {"a", "b", "c", "d", "e", "f"}) {
    for (const float x : floats_of(FilledTrial("sincos", "f32", {{{"n", 20'000, ""}}, "near_zeros"}, seed), 0))
      seen.insert(std::abs(x));
  }
  // No float is nearer to a multiple of pi/2 than the first, and below 2^20 none is nearer than the second.
  for (const float hardest : {std::ldexp(16367173.F, 72), 252.898209F}) {
    EXPECT_LT(std::abs(std::cos(double{hardest})), 5e-9);
    EXPECT_TRUE(seen.contains(hardest)) << hardest;
  }
}

TEST_F(DrawnDatasets, AnExactZeroMustHaveItsSignExceptInAnEntryOfVersionOne) {
  const Case matrices{{{"m", 20, ""}, {"n", 20, ""}, {"k", 2, ""}}, "integers"};
  const Case vectors{{{"n", 999, ""}}, "special"};
  for (const auto& [op, variant, subject] :
       {std::tuple("gemm", "bf16", matrices), {"elementwise", "multiply", vectors}}) {
    FilledTrial filled(op, variant, subject);
    filled.solve();
    const Buffer& out = filled.plan.buffers[2];
    std::vector<std::byte> bytes = filled.bytes(2);
    std::size_t zero = 0;
    while (out.read(&bytes.at(zero)) != 0) zero += out.element_bytes;
    bytes[zero + out.element_bytes - 1] ^= std::byte{0x80};
    copy_bytes(filled.trial.buffers[2], bytes.data(), bytes.size());
    EXPECT_THAT(filled.task->check(filled.trial).mistake, ContainsRegex("is -?0 but should be -?0 "));
    filled.trial.checks_version = 1;
    EXPECT_EQ(filled.task->check(filled.trial).mistake, "");
  }
}

}  // namespace
}  // namespace opjudge::testing
