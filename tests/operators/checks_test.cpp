// Every operator's check, and the referee's guards, fed with right answers and with spoiled ones.
#include <random>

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
void expect_refusals(Bout& bout, std::mt19937& random) {
  for (std::size_t i = 0; i < bout.plan.buffers.size(); ++i) {
    const Buffer& buffer = bout.plan.buffers[i];
    if (buffer.role == Role::input) continue;
    const std::vector<std::byte> right = bout.bytes(i);
    std::vector<std::byte> spoiled = right;
    const std::size_t first = random() % (buffer.bytes / buffer.element_bytes) * buffer.element_bytes;
    if (bout.plan.exact) {
      spoiled[first] ^= std::byte{1};
    } else {
      std::fill_n(spoiled.begin() + static_cast<std::ptrdiff_t>(first), buffer.element_bytes, std::byte{0x7a});
    }
    copy_bytes(bout.trial.buffers[i], spoiled.data(), spoiled.size());
    EXPECT_THAT(bout.task->check(bout.trial).mistake, HasSubstr(buffer.name + "["));
    copy_bytes(bout.trial.buffers[i], right.data(), right.size());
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
        Bout bout(op.name, variant, subject);
        if (!CrossCheck::is_small(bout.plan)) continue;
        SCOPED_TRACE(op.name + " " + variant + " " + subject.label());
        bout.solve();
        ASSERT_EQ(bout.task->check(bout.trial).mistake, "");
        expect_refusals(bout, random);
        ++tried;
      }
      EXPECT_GE(tried, 10) << op.name << " " << variant;
    }
  }
}

Case topk_case(std::int64_t n, std::int64_t k, const std::string& dataset) {
  return {{{"n", n, ""}, {"k", k, ""}, {"order", 0, "ascending"}}, dataset};
}

TEST_F(Checks, SayWhatWasDueEvenWhenTheLastKeyIsJunk) {
  for (const char* dataset : {"uniform", "equal", "few_distinct"}) {
    for (const float junk : {-1e30F, 1e30F, NAN}) {
      Bout bout("topk_pair", "f32_u32", topk_case(100'000, 10, dataset));
      bout.solve();
      const float due = to_host(bout.trial.in<float>(2) + 9, 1)[0];
      copy_bytes(bout.trial.out<float>(2) + 9, &junk, sizeof junk);
      EXPECT_EQ(bout.task->check(bout.trial).mistake, "keys_out[9] is " + detail::show(junk) + " but should be " +
                                                          detail::show(due) + " (1 of 10 elements differs)");
    }
  }
}

TEST_F(Checks, GuardsSeeOneChangedBit) {
  const std::vector<std::tuple<int, std::ptrdiff_t, std::string>> strays{
      {2, 40, "it wrote past the end of keys_out"},
      {3, -4, "it wrote 4 bytes before the start of values_out"},
      {1, 4003, "it changed its input values_in"}};
  for (const auto& [buffer, offset, complaint] : strays) {
    Bout bout("topk_pair", "f32_u32", topk_case(1001, 10, "equal"));
    bout.solve();
    EXPECT_EQ(bout.workspace.trespass(), "");
    overwrite(bout.trial.buffers[buffer], offset, std::byte{1});
    EXPECT_EQ(bout.workspace.trespass(), complaint);
  }
}

TEST_F(Checks, ACheckThatContradictsTheOracleIsTheJudgesError) {
  Bout bout("topk_pair", "f32_u32", topk_case(100, 10, "uniform"));
  CrossCheck cross_check(*bout.task, "", "f32_u32");
  EXPECT_THROW(cross_check.confirm(bout.plan, bout.trial, {}), std::runtime_error);
  bout.solve();
  EXPECT_NO_THROW(cross_check.confirm(bout.plan, bout.trial, {}));
  EXPECT_THROW(cross_check.confirm(bout.plan, bout.trial, {"too strict"}), std::runtime_error);
}

}  // namespace
}  // namespace opjudge::testing
