// GEMM's variant fp8: its number format, and its tolerance on a model of the matrix units that multiply it.
#include <cmath>
#include <functional>
#include <opjudge/fp8.hpp>
#include <opjudge/types.hpp>
#include <span>

#include "tests/operators/on_device.hpp"

namespace opjudge::testing {
namespace {

int bits_of_fp8(float value) { return fp8(value).bits; }
float value_of_fp8(int bits) { return static_cast<float>(bits_as<fp8>(static_cast<std::uint8_t>(bits))); }

TEST(Fp8Format, IsE4m3RoundedToTheNearestEvenAndSaturated) {
  for (int bits = 0; bits <= 0x7e; ++bits) {
    const float value = std::ldexp(static_cast<float>(bits < 8 ? bits : 8 + bits % 8), std::max(bits / 8, 1) - 10);
    EXPECT_EQ(value_of_fp8(bits), value);
    EXPECT_EQ(value_of_fp8(bits + 0x80), -value);
    EXPECT_EQ(bits_of_fp8(-value), bits + 0x80);
    if (bits == 0) continue;
    const float halfway = (value_of_fp8(bits - 1) + value) / 2;
    EXPECT_EQ(bits_of_fp8(halfway), bits - bits % 2);
    EXPECT_EQ(bits_of_fp8(std::nextafter(halfway, 0.F)), bits - 1);
    EXPECT_EQ(bits_of_fp8(std::nextafter(halfway, INFINITY)), bits);
  }
  for (const float large : {448.F, 480.F, INFINITY}) EXPECT_EQ(bits_of_fp8(large), 0x7e);
  EXPECT_EQ(bits_of_fp8(NAN), 0x7f);
  EXPECT_TRUE(std::isnan(value_of_fp8(0x7f)) && std::isnan(value_of_fp8(0xff)));
}

using Fp8Line = std::span<const float>;
using Fp8Dot = std::function<float(Fp8Line, Fp8Line)>;

// One instruction: it aligns the sum and the products to the greatest exponent among them, and cuts each of them,
// and then the result, off after 14 bits. A product's exponent is that of its factors together, a zero's included.
double add_on_matrix_units(double sum, Fp8Line a, Fp8Line b) {
  const auto exponent = [](float factor) { return std::ilogb(std::fmax(std::fabs(factor), 0x1p-6F)); };
  const auto cut = [](double value, int top) {
    return std::ldexp(std::trunc(std::ldexp(value, 13 - top)), top - 13);
  };
  int top = std::isnormal(sum) ? std::ilogb(sum) : -12;
  for (std::size_t i = 0; i < a.size(); ++i) top = std::max(top, exponent(a[i]) + exponent(b[i]));
  sum = cut(sum, top);
  for (std::size_t i = 0; i < a.size(); ++i) sum += cut(a[i] * b[i], top);
  return std::isnormal(sum) ? cut(sum, std::ilogb(sum)) : sum;
}

// Hopper adds 32 products at once, and Ada 16.
Fp8Dot promoted_every(std::size_t stretch, std::size_t at_once) {
  return [=](Fp8Line a, Fp8Line b) {
    float total = 0;
    double sum = 0;
    for (std::size_t first = 0; first < a.size(); first += at_once) {
      const std::size_t count = std::min(at_once, a.size() - first);
      sum = add_on_matrix_units(sum, a.subspan(first, count), b.subspan(first, count));
      if ((first + at_once) % stretch == 0) total += static_cast<float>(std::exchange(sum, 0));
    }
    return total + static_cast<float>(sum);
  };
}

// `step` makes the next sum from the last one and two factors.
Fp8Dot in_steps(float (*step)(float sum, float a, float b)) {
  return [=](Fp8Line a, Fp8Line b) {
    float sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum = step(sum, a[i], b[i]);
    return sum;
  };
}

class Fp8Gemm : public OnDevice {
 protected:
  static FilledTrial trial_of(std::int64_t side, std::int64_t k, const std::string& dataset, int seed = 0) {
    return {"gemm", "fp8", {{{"m", side, ""}, {"n", side + 1, ""}, {"k", k, ""}}, dataset}, std::to_string(seed)};
  }

  static Finding judge(const FilledTrial& filled, const Fp8Dot& dot) {
    const auto widened = [&](std::size_t buffer) {
      std::vector<float> values;
      for (const std::byte bits : filled.bytes(buffer)) values.push_back(value_of_fp8(static_cast<int>(bits)));
      return values;
    };
    const std::vector<float> a = widened(0);
    const std::vector<float> b = widened(1);
    const std::size_t k = filled.trial.size("k");
    std::vector<bf16> c;
    for (std::size_t row = 0; row < a.size(); row += k) {
      for (std::size_t column = 0; column < b.size(); column += k)
        c.emplace_back(dot(Fp8Line(a).subspan(row, k), Fp8Line(b).subspan(column, k)));
    }
    copy_bytes(filled.trial.buffers[2], c.data(), c.size() * sizeof(bf16));
    return filled.task->check(filled.trial);
  }
};

TEST_F(Fp8Gemm, TakesBAsNByKAndGivesBf16) {
  const Plan plan = trial_of(2, 5, "uniform").plan;
  EXPECT_THAT(plan.buffers[0].shape(), ElementsAre(2, 5));
  EXPECT_THAT(plan.buffers[1].shape(), ElementsAre(3, 5));
  EXPECT_EQ(plan.buffers[2].type(), (Buffer::Type{Buffer::Type::Code::bfloat, 16}));
}

TEST_F(Fp8Gemm, AcceptsSumsThatArePromotedInEvery128OfK) {
  for (const char* dataset : {"uniform", "integers", "special", "scaled", "outliers"}) {
    for (const std::int64_t k : {1, 2, 7, 33, 128, 200, 1031, 8192}) {
      for (int seed = 0; seed < (k > 200 ? 2 : 20); ++seed) {
        const FilledTrial filled = trial_of(k > 200 ? 4 : 8, k, dataset, seed);
        EXPECT_EQ(judge(filled, promoted_every(128, seed % 2 == 0 ? 32 : 16)).mistake, "")
            << dataset << " " << k << " " << seed;
      }
    }
  }
}

TEST_F(Fp8Gemm, RefusesSumsThatAreNeverPromotedOverALongK) {
  const FilledTrial filled = trial_of(16, 32'768, "uniform");
  EXPECT_THAT(judge(filled, promoted_every(32'768, 32)).mistake, HasSubstr("times its tolerance"));
}

TEST_F(Fp8Gemm, RefusesLessPrecision) {
  const FilledTrial filled = trial_of(32, 1024, "special");
  const std::map<std::string, Fp8Dot> shortcuts{
      {"sums in f16", in_steps([](float sum, float a, float b) -> float { return static_cast<f16>(sum + a * b); })},
      {"products in fp8",
       in_steps([](float sum, float a, float b) { return sum + static_cast<float>(fp8(a * b)); })},
      {"no subnormals",
       in_steps([](float sum, float a, float b) { return std::fabs(a) < 0x1p-6F ? sum : sum + a * b; })},
      {"a in 7 bits after the point",
       in_steps([](float sum, float a, float b) { return sum + std::rint(a * 128) / 128 * b; })}};
  EXPECT_EQ(judge(filled, in_steps([](float sum, float a, float b) { return sum + a * b; })).mistake, "");
  for (const auto& [name, dot] : shortcuts) EXPECT_TRUE(judge(filled, dot).wrong()) << name;
}

}  // namespace
}  // namespace opjudge::testing
