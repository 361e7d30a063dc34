// The generators make what their names say, and the same bits on every back end.
#include <cfloat>
#include <cmath>
#include <set>

#include "base/sha256.hpp"
#include "tests/operators/on_device.hpp"

namespace opjudge::testing {
namespace {

using Datasets = OnDevice;

constexpr std::int64_t size = 100'003;

std::vector<float> keys(const std::string& dataset, std::int64_t k = 100, const std::string& seed = "seed") {
  const FilledTrial filled("topk_pair", "f32_u32",
                           {{{"n", size, ""}, {"k", k, ""}, {"order", 1, "descending"}}, dataset}, seed);
  return to_host(filled.trial.in<float>(0), size);
}

std::vector<std::size_t> places_above(const std::vector<float>& data, float bound) {
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (data[i] > bound) places.push_back(i);
  }
  return places;
}

TEST_F(Datasets, PhiloxGivesItsPublishedAnswer) {
  const Words words = Random{}.block(0);
  EXPECT_THAT((std::array{words.x, words.y, words.z, words.w}),
              ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
}

TEST_F(Datasets, HaveTheShapeThatTheyAreNamedFor) {
  const auto [least, greatest] = std::ranges::minmax(keys("uniform"));
  EXPECT_NEAR(least, -999.5, 0.5);
  EXPECT_NEAR(greatest, 999.5, 0.5);
  EXPECT_NEAR(static_cast<double>(places_above(keys("normal"), 1).size()) / size, 0.1587, 0.005);
  EXPECT_NEAR(static_cast<double>(places_above(keys("normal"), -2).size()) / size, 0.9772, 0.002);
  EXPECT_TRUE(std::ranges::is_sorted(keys("sorted")));
  EXPECT_TRUE(std::ranges::is_sorted(keys("reversed"), std::greater{}));
  const auto distinct = [](const std::vector<float>& data) { return std::set(data.begin(), data.end()).size(); };
  EXPECT_EQ(distinct(keys("equal")), 1);
  EXPECT_EQ(distinct(keys("few_distinct")), 7);
  EXPECT_EQ(distinct(keys("shared_prefix")), 4096);
  for (const auto& [dataset, stride] : {std::pair{"clustered", 1}, {"strided", 512}}) {
    const std::vector<std::size_t> winners = places_above(keys(dataset), 500);
    ASSERT_EQ(winners.size(), 100);
    EXPECT_EQ(winners.back() - winners.front(), 99 * stride);
  }
}

TEST_F(Datasets, SpecialKeysHoldEveryKindAndNanOnlyWhenAsked) {
  std::set<std::uint32_t> seen;
  for (const float key : keys("special", 1024)) {
    ASSERT_FALSE(std::isnan(key));
    seen.insert(bits_as<std::uint32_t>(key));
  }
  for (const float key : {0.F, INFINITY, FLT_MAX, FLT_MIN, FLT_TRUE_MIN}) {
    EXPECT_TRUE(seen.contains(bits_as<std::uint32_t>(key)) && seen.contains(bits_as<std::uint32_t>(-key))) << key;
  }
  EXPECT_TRUE(std::ranges::any_of(keys("nan", 1024), [](float key) { return std::isnan(key); }));
}

TEST_F(Datasets, ChangeWithTheSeed) {
  const Catalogue catalogue;
  for (const std::string& dataset : catalogue.at("topk_pair").datasets)
    EXPECT_NE(keys(dataset, 100, "a"), keys(dataset, 100, "b")) << dataset;
}

TEST_F(Datasets, IntegerTermsAreExactInAnyOrderAndEndInNonzeros) {
  for (const std::int64_t n : {1, 2, 17, 1000, (1 << 20), (1 << 20) + 1, (1 << 22) + 5}) {
    const FilledTrial filled("dot", "f32", {{{"n", n, ""}}, "integers"});
    const std::vector<float> a = to_host(filled.trial.in<float>(0), static_cast<std::size_t>(n));
    const std::vector<float> b = to_host(filled.trial.in<float>(1), a.size());
    double all = 0;
    for (std::size_t i = 0; i < a.size(); ++i) all += std::abs(double{a[i]} * b[i]);
    EXPECT_LT(all, 0x1p24) << n;
    EXPECT_GT(a.back() * b.back(), 0) << n;
    EXPECT_TRUE(std::ranges::any_of(a, [](float x) { return std::abs(x) > 2048 && std::fmod(x, 2.F) != 0; })) << n;
  }
}

TEST_F(Datasets, AnglesLieWhereTheirNamesSay) {
  const auto angles = [](const char* dataset) {
    const FilledTrial filled("sincos", "f32", {{{"n", size, ""}}, dataset});
    return to_host(filled.trial.in<float>(0), size);
  };
  EXPECT_NEAR(std::ranges::max(angles("wide")), 499'900, 100);
  EXPECT_TRUE(
      std::ranges::all_of(angles("huge"), [](float x) { return std::abs(x) >= 0x1p20F && std::isfinite(x); }));
  EXPECT_TRUE(std::ranges::all_of(
      angles("near_half_pi"), [](float x) { return std::abs(std::remainder(x, M_PI_2)) < 0x1p-21 * std::abs(x); }));
}

// The digests pin the inputs: a stored seed must go on meaning the same data, on any back end.
TEST_F(Datasets, AreTheSameEverywhere) {
  const std::map<std::string, std::string> pinned{{"dot", "7a6129962e5cd7fc"},
                                                  {"elementwise", "e4cb405894c1ded9"},
                                                  {"gemm", "140f5d553c9079ab"},
                                                  {"reduce_sum", "b1df7cdd8017e402"},
                                                  {"sincos", "b874731a91592234"},
                                                  {"sort_pair", "e5d0b77e6c5165c5"},
                                                  {"topk_pair", "71e0c85c08f9dc47"},
                                                  {"topk_rows", "d3653b3cb7baa585"},
                                                  {"gemm, optional", "d303d81485a6b8a4"},
                                                  {"sort_pair, optional", "6d539c71360f6bcd"},
                                                  {"topk_pair, optional", "642dc500450cf8fc"}};
  const Catalogue catalogue;
  for (const Operator& op : catalogue.all()) {
    std::map<std::string, Strings> groups;
    for (const std::string& variant : op.variants) {
      Strings& parts = groups[op.name + (contains(op.optional_variants, variant) ? ", optional" : "")];
      for (const std::string& dataset : op.all_datasets()) {
        Case subject{{}, dataset};
        std::int64_t next = op.parameters.size() > 2 && op.parameters[2].choices.empty() ? 131 : 20011;
        for (const ParameterSpec& spec : op.parameters) {
          subject.parameters.push_back(spec.choices.empty()
                                           ? Parameter{spec.name, std::exchange(next, next / 2), ""}
                                           : Parameter{spec.name, 0, spec.choices[0]});
        }
        const FilledTrial filled(op.name, variant, subject);
        for (std::size_t i = 0; i < filled.plan.buffers.size(); ++i) {
          const std::vector<std::byte> bytes = filled.bytes(i);
          parts.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        }
      }
    }
    for (const auto& [name, parts] : groups)
      EXPECT_EQ(sha256_of_parts(parts).substr(0, 16), pinned.contains(name) ? pinned.at(name) : "") << name;
  }
}

}  // namespace
}  // namespace opjudge::testing
