// Every operator's check, and the referee's guards, fed with right answers and with spoiled ones.
#include <opjudge/datasets.hpp>
#include <random>
#include <type_traits>

#include "harness/referee/cross_check.hpp"
#include "tests/operators/on_device.hpp"

namespace opjudge::testing {
namespace {

using Checks = OnDevice;

void overwrite(void* buffer, std::ptrdiff_t offset, std::byte mask) {
  std::byte* place = static_cast<std::byte*>(buffer) + offset;
  const std::byte changed = to_host(place, 1)[0] ^ mask;
  copy_bytes(place, &changed, 1);
}

// Changes one element of each output in turn: by one bit if the answer is exact, and otherwise to a number near
// the type's largest, which no tolerance admits.
void expect_refusals(FilledTrial& filled, std::mt19937& random) {
  for (std::size_t i = 0; i < filled.plan.buffers.size(); ++i) {
    const Buffer& buffer = filled.plan.buffers[i];
    if (buffer.role == Role::input) continue;
    const std::vector<std::byte> right = filled.bytes(i);
    std::vector<std::byte> spoiled = right;
    const std::size_t first = random() % (buffer.bytes / buffer.element_bytes) * buffer.element_bytes;
    if (filled.plan.exact) {
      spoiled[first] ^= std::byte{1};
    } else {
      std::fill_n(spoiled.begin() + static_cast<std::ptrdiff_t>(first), buffer.element_bytes, std::byte{0x7a});
    }
    copy_bytes(filled.trial.buffers[i], spoiled.data(), spoiled.size());
    EXPECT_THAT(filled.task->check(filled.trial).mistake, HasSubstr(buffer.name + "["));
    copy_bytes(filled.trial.buffers[i], right.data(), right.size());
  }
}

TEST_F(Checks, AcceptTheOraclesAnswerAndRefuseItWithOneElementChanged) {
  std::mt19937 random(7);
  const Catalogue catalogue;
  for (const Operator& op : catalogue.all()) {
    for (const std::string& variant : op.variants) {
      int tried = 0;
      for (const Case& subject :
           cases_for(read_cases(op.unranked, op, op.all_datasets()), tested_backend(), variant)) {
        if (std::ranges::any_of(subject.parameters, [](const Parameter& p) { return p.value > 50'000; })) continue;
        FilledTrial filled(op.name, variant, subject);
        if (!CrossCheck::is_small(filled.plan)) continue;
        SCOPED_TRACE(op.name + " " + variant + " " + subject.label());
        filled.solve();
        ASSERT_EQ(filled.task->check(filled.trial).mistake, "");
        expect_refusals(filled, random);
        ++tried;
      }
      EXPECT_GE(tried, 10) << op.name << " " << variant;
    }
  }
}

TEST_F(Checks, BuffersHaveDlpacksTypesAndTheStatementsShapes) {
  const std::map<std::string, std::pair<int, int>> codes_and_bits{{"f16", {2, 16}}, {"bf16", {4, 16}},
                                                                  {"f32", {2, 32}}, {"f64", {2, 64}},
                                                                  {"c64", {5, 64}}, {"c128", {5, 128}}};
  for (const auto& [variant, due] : codes_and_bits) {
    const Plan plan = FilledTrial("gemm", variant, {{{"m", 2, ""}, {"n", 3, ""}, {"k", 5, ""}}, "uniform"}).plan;
    const Buffer::Type type = plan.buffers[2].type();
    EXPECT_EQ(std::pair(static_cast<int>(type.code), int{type.bits}), due) << variant;
    EXPECT_THAT(plan.buffers[0].shape(), ElementsAre(2, 5));
    EXPECT_THAT(plan.buffers[1].shape(), ElementsAre(5, 3));
    EXPECT_THAT(plan.buffers[2].shape(), ElementsAre(2, 3));
  }
  EXPECT_EQ(input<std::uint32_t>("x", 6).type(), (Buffer::Type{Buffer::Type::Code::unsigned_integer, 32}));
  EXPECT_THAT(input<float>("x", 6).shape(), ElementsAre(6));
  EXPECT_THAT(in_rows_of(3, input<float>("x", 6)).shape(), ElementsAre(2, 3));
}

Case topk_case(std::int64_t n, std::int64_t k, const std::string& dataset) {
  return {{{"n", n, ""}, {"k", k, ""}, {"order", 0, "ascending"}}, dataset};
}

TEST_F(Checks, SayWhatWasDueEvenWhenTheLastKeyIsJunk) {
  for (const char* dataset : {"uniform", "equal", "few_distinct"}) {
    for (const float junk : {-1e30F, 1e30F, NAN}) {
      FilledTrial filled("topk_pair", "f32_u32", topk_case(100'000, 10, dataset));
      filled.solve();
      const float due = to_host(filled.trial.in<float>(2) + 9, 1)[0];
      copy_bytes(filled.trial.out<float>(2) + 9, &junk, sizeof junk);
      EXPECT_EQ(filled.task->check(filled.trial).mistake, "keys_out[9] is " + detail::show(junk) +
                                                              " but should be " + detail::show(due) +
                                                              " (1 of 10 elements differs)");
    }
  }
}

TEST_F(Checks, FindWinnersAndTiesAtTheEndsOfTiles) {
  for (const char* dataset : {"uniform", "equal", "few_distinct", "sorted", "reversed", "special"}) {
    for (const std::int64_t n : {4097, 32'767, 32'769, 98'304}) {
      FilledTrial filled("topk_pair", "f32_u32", topk_case(n, n / 2, dataset));
      filled.solve();
      EXPECT_EQ(filled.task->check(filled.trial).mistake, "") << dataset << " " << n;
    }
  }
}

TEST_F(Checks, ARowThatLacksOnlyOneWinnerIsNamed) {
  for (const char* variant : {"f32", "bf16"}) {
    const auto rows_case = [](std::int64_t k) {
      return Case{{{"rows", 9, ""}, {"columns", 100, ""}, {"k", k, ""}, {"order", 1, "descending"}}, "normal"};
    };
    FilledTrial five("topk_rows", variant, rows_case(5));
    five.solve();
    // Row 6 gets its loser in the last place: its own key, in order, and so wrong only by what it leaves out.
    FilledTrial all("topk_rows", variant, rows_case(100));
    copy_bytes(all.trial.buffers[0], five.trial.buffers[0], five.plan.buffers[0].bytes);
    all.solve();
    for (const int buffer : {1, 2}) {
      const std::size_t size = five.plan.buffers[static_cast<std::size_t>(buffer)].element_bytes;
      copy_bytes(five.trial.out<std::byte>(buffer) + 34 * size, all.trial.in<std::byte>(buffer) + 699 * size, size);
    }
    EXPECT_THAT(five.task->check(five.trial).mistake, ::testing::StartsWith("keys_out[6, 4] is -"));
  }
}

TEST_F(Checks, GuardsSeeOneChangedBit) {
  const std::vector<std::tuple<int, std::ptrdiff_t, std::string>> strays{
      {2, 40, "it wrote past the end of keys_out"},
      {3, -4, "it wrote 4 bytes before the start of values_out"},
      {1, 4003, "it changed its input values_in"}};
  for (const auto& [buffer, offset, complaint] : strays) {
    FilledTrial filled("topk_pair", "f32_u32", topk_case(1001, 10, "equal"));
    filled.solve();
    EXPECT_EQ(filled.workspace.illegal_write(), "");
    overwrite(filled.trial.buffers[buffer], offset, std::byte{1});
    EXPECT_EQ(filled.workspace.illegal_write(), complaint);
  }
}

// An organizer's `fill` may end in `return fill_keys(...)`.
static_assert(std::is_void_v<decltype(fill_keys(nullptr, 0, std::declval<Trial>(), {}))>);

TEST_F(Checks, AChecksumTakenWhileFillingGuardsTheSameBits) {
  const std::vector<std::pair<int, std::string>> inputs{{0, "keys_in"}, {1, "values_in"}};
  for (const auto& [buffer, name] : inputs) {
    FilledTrial filled("topk_pair", "f32_u32", topk_case(100'000, 10, "uniform"));
    const Scratch<std::uint32_t> plain(100'000);
    const Random random = filled.trial.random.fork(static_cast<std::uint32_t>(buffer));
    buffer == 0 ? fill_uniform(reinterpret_cast<float*>(plain.data()), plain.size(), 1000, random)
                : fill_words(plain.data(), plain.size(), random);
    EXPECT_EQ(to_host(filled.trial.in<std::uint32_t>(buffer), plain.size()), to_host(plain.data(), plain.size()));
    EXPECT_EQ(filled.workspace.illegal_write(), "");
    overwrite(filled.trial.buffers[buffer], 399'999, std::byte{1});
    EXPECT_EQ(filled.workspace.illegal_write(), "it changed its input " + name);
  }
}

TEST_F(Checks, ACrossCheckThatWasPreparedStillComparesTheAnswer) {
  FilledTrial filled("topk_pair", "f32_u32", topk_case(100, 10, "uniform"));
  CrossCheck cross_check(*filled.task, "", "f32_u32");
  cross_check.prepare(filled.plan, filled.trial);
  EXPECT_THROW(cross_check.confirm(filled.plan, filled.trial, {}), std::runtime_error);
  cross_check.prepare(filled.plan, filled.trial);
  filled.solve();
  EXPECT_NO_THROW(cross_check.confirm(filled.plan, filled.trial, {}));
}

TEST_F(Checks, ACheckThatContradictsTheOracleIsTheJudgesError) {
  FilledTrial filled("topk_pair", "f32_u32", topk_case(100, 10, "uniform"));
  CrossCheck cross_check(*filled.task, "", "f32_u32");
  EXPECT_THROW(cross_check.confirm(filled.plan, filled.trial, {}), std::runtime_error);
  filled.solve();
  EXPECT_NO_THROW(cross_check.confirm(filled.plan, filled.trial, {}));
  EXPECT_THROW(cross_check.confirm(filled.plan, filled.trial, {"too strict"}), std::runtime_error);
}

}  // namespace
}  // namespace opjudge::testing
