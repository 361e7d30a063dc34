// Draws unranked cases from an entry's seed. All arithmetic is on integers, so that no library's rounding matters.
#include "harness/tasks/draw.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <utility>

#include "base/sha256.hpp"

namespace opjudge {
namespace {

using Sizes = std::vector<std::int64_t>;  // by parameter; 0 for a choice

// The standard fixes this engine's output, but not what its distributions and std::shuffle make of it.
class Dice {
 public:
  explicit Dice(const std::string& key) : engine_(std::bit_cast<std::array<std::uint64_t, 4>>(sha256(key))[0]) {}

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::int64_t i = std::ssize(items) - 1; i > 0; --i)
      std::iter_swap(items.begin() + i, items.begin() + between(0, i));
  }

 private:
  std::mt19937_64 engine_;
};

// A logarithm to base 2 in units of 2^-31, which is linear between powers of two, and its inverse.
std::int64_t rough_log(std::int64_t size) {
  const std::int64_t octave = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(size))) - 1;
  return (octave << 31) + ((size - (std::int64_t{1} << octave)) << (31 - octave));
}
std::int64_t rough_power(std::int64_t log) {
  return ((std::int64_t{1} << 31) + log % (std::int64_t{1} << 31)) >> (31 - (log >> 31));
}

// Part `index` of `count` equal parts of a range, on a logarithmic scale.
struct Stratum {
  std::int64_t index = 0, count = 1;
};

std::int64_t log_uniform(Dice& dice, SizeRange range, Stratum stratum) {
  const std::int64_t low = rough_log(range.least);
  const std::int64_t width = (rough_log(range.most + 1) - low) / stratum.count;
  return std::min(rough_power(low + stratum.index * width + dice.between(0, width)), range.most);
}

// The nearest multiple of `unit` in the range; empty if there is none.
std::optional<std::int64_t> nearest_multiple(std::int64_t size, std::int64_t unit, SizeRange range) {
  const std::int64_t least = (range.least + unit - 1) / unit;
  const std::int64_t most = range.most / unit;
  if (least > most) return std::nullopt;
  return unit * std::clamp((size + unit / 2) / unit, least, most);
}

// Any size; or a multiple of a power of two from 8 to 4096, where fast paths begin; or one just beside that.
std::int64_t draw_size(Dice& dice, SizeRange range, Stratum stratum, bool aligned) {
  const std::int64_t size = log_uniform(dice, range, stratum);
  if (size < 8 || (!aligned && dice.percent(40))) return size;
  const std::int64_t octave = rough_log(size) >> 31;
  const std::int64_t shift = dice.percent(10) ? octave : dice.between(3, std::min<std::int64_t>(octave, 12));
  const std::int64_t multiple = nearest_multiple(size, std::int64_t{1} << shift, range).value_or(size);
  if (aligned || dice.percent(40)) return multiple;
  const std::int64_t offset = dice.percent(40) ? 1 : dice.between(2, 8);
  return multiple + (dice.percent(50) ? offset : -offset);
}

// A size near this one that a test for multiples of `unit` refuses. It is odd, or passes the test for half of that.
std::int64_t miss_multiple(Dice& dice, std::int64_t size, std::int64_t unit, bool odd) {
  return size - size % unit + (odd ? dice.between(0, unit - 1) | 1 : unit / 2);
}

class Drawing {
 public:
  Drawing(const Operator& op, const DrawPlan& plan, const DrawRequest& request)
      : op_(op), plan_(plan), request_(request), dice_(request.seed + "\n" + request.variant + "\ndrawn cases") {
    enabled_ = request.datasets;
    for (const auto& [name, enabler] : plan.datasets) {
      if (contains(request.datasets, enabler)) enabled_.push_back(name);
    }
    for (const auto* cases : {&request.unranked, &request.ranked}) {
      for (const Case& subject : *cases) {
        seen_.insert(subject.label());
        listed_.push_back(sizes_of(subject));
      }
    }
  }

  Strings enabled_among(Strings names) const {
    std::erase_if(names, [&](const std::string& name) { return !contains(enabled_, name); });
    return names;
  }

  // Many small cases, some aligned ones or nearly so, fewer of middle size and two large ones, none of them larger
  // than the largest listed.
  std::vector<DrawRow> default_rows() const {
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    std::int64_t most = 1;
    for (const Sizes& sizes : listed_) {
      least = std::min(least, product_of(sizes));
      most = std::max(most, product_of(sizes));
    }
    const std::int64_t large = std::min(most, std::max<std::int64_t>(least, 5'000'000));
    const std::int64_t small = std::min(large, std::max<std::int64_t>(16 * std::min(least, large / 16), 1 << 16));
    return {{.count = std::max<std::size_t>(96, request_.unranked.size()), .product = {1, small}},
            {.count = 4 * op_.parameters.size(), .product = {1, large / 4}, .multiple_of = 32, .but_one = true},
            {.count = 2, .product = {1, large / 4}, .multiple_of = 64, .every_order = true},
            {.count = 4, .product = {1, large / 4}, .multiple_of = 256, .remainder = 1},
            {.count = 2, .product = {1, large / 4}, .multiple_of = 256, .remainder = 255},
            {.count = 12, .product = {small, std::max(small, large / 2)}},
            {.count = 2, .product = {large / 2 + 1, large}}};
  }

  // Two cases between the largest ranked one and a sixteenth of its sizes, which the suites would leave untried.
  std::vector<DrawRow> rows_below_ranked(const Strings& datasets) const {
    const Sizes largest = sizes_of(
        std::ranges::max(request_.ranked, {}, [&](const Case& subject) { return product_of(sizes_of(subject)); }));
    std::vector<DrawRow> rows;
    for (const auto& [low, high] : {std::pair(16, 2), std::pair(2, 1)}) {
      DrawRow& row = rows.emplace_back(DrawRow{.count = 1, .datasets = datasets});
      for (std::size_t i = 0; i < largest.size(); ++i) {
        const std::int64_t least = listed_range(i).least;
        row.sizes[op_.parameters[i].name] = {std::max(largest[i] / low, least), std::max(largest[i] / high, least)};
      }
    }
    return rows;
  }

  // A failing case may shrink as far as the smallest sizes that are listed or drawn.
  std::vector<SizeRule> size_rules() const {
    std::vector<SizeRule> rules;
    for (const ParameterSpec& spec : op_.parameters) {
      std::int64_t least = listed_range(rules.size()).least;
      for (const DrawRow& row : plan_.rows) {
        if (row.sizes.contains(spec.name)) least = std::min(least, row.sizes.at(spec.name).least);
      }
      rules.push_back({std::max(least, spec.at_least), spec.multiple_of, spec.at_most});
    }
    return rules;
  }

  void draw(const DrawRow& row, std::vector<Case>& cases) {
    // Where a contest has turned off all of the row's datasets, its shapes are still worth a call.
    Strings datasets = enabled_among(row.datasets);
    if (datasets.empty()) datasets = enabled_;
    dice_.shuffle(datasets);
    std::vector<Stratum> strata;
    for (std::int64_t i = 0, count = static_cast<std::int64_t>(row.count); i < count; ++i)
      strata.push_back({i, count});
    dice_.shuffle(strata);
    auto turn = static_cast<std::size_t>(dice_.between(0, 1 << 20));
    for (const Stratum stratum : strata) {
      for (const Sizes& sizes : draw_shapes(row, stratum)) add(case_of(sizes, datasets, turn++), cases);
    }
  }

  // Each size in turn takes 256 successive values, which leave every remainder of every tile up to that length.
  // They start at 256 where the size's range allows, so that a whole tile comes before the tail.
  void draw_remainders(const std::vector<DrawRow>& rows, std::vector<Case>& cases) {
    constexpr std::int64_t longest_tile = 256;
    Strings datasets = enabled_among(plan_.at_remainders);
    if (datasets.empty()) datasets = {enabled_.front()};
    const DrawRow widest = row_spanning(rows);
    auto turn = static_cast<std::size_t>(dice_.between(0, 1 << 20));
    for (std::size_t parameter = 0; parameter < op_.parameters.size(); ++parameter) {
      const ParameterSpec& spec = op_.parameters[parameter];
      if (!spec.choices.empty()) continue;
      const std::int64_t unit = spec.multiple_of;
      const SizeRange range = widest.sizes.at(spec.name);
      const std::int64_t first =
          std::max(std::min(longest_tile, range.most - longest_tile * unit + 1), range.least);
      for (std::int64_t step = 0; step < longest_tile; ++step) {
        const std::int64_t size = ((first + unit - 1) / unit + step) * unit;
        if (size > range.most) break;
        if (const std::optional<Sizes> sizes = small_shape_with(widest, parameter, size))
          add(case_of(*sizes, datasets, turn++), cases);
      }
    }
  }

 private:
  void add(Case subject, std::vector<Case>& cases) {
    if (seen_.insert(subject.label()).second) cases.push_back(std::move(subject));
  }

  // Each size's range is the least that holds its listed values and its ranges in those rows.
  DrawRow row_spanning(const std::vector<DrawRow>& rows) const {
    DrawRow widest;
    for (std::size_t i = 0; i < op_.parameters.size(); ++i) {
      const ParameterSpec& spec = op_.parameters[i];
      SizeRange range = listed_range(i);
      for (const DrawRow& row : rows) {
        const auto own = row.sizes.find(spec.name);
        if (own != row.sizes.end())
          range = {std::min(range.least, own->second.least), std::max(range.most, own->second.most)};
      }
      widest.sizes[spec.name] = {std::max(range.least, spec.at_least), std::min(range.most, spec.greatest)};
    }
    return widest;
  }

  // The other sizes are a few, since 1 often has a path of its own. One that bounds this size equals it, so that
  // every key is in the answer of a top-k.
  std::optional<Sizes> small_shape_with(DrawRow row, std::size_t parameter, std::int64_t size) {
    row.sizes.at(op_.parameters[parameter].name) = {size, size};
    for (std::string bound = op_.parameters[parameter].at_most; !bound.empty();
         bound = std::ranges::find(op_.parameters, bound, &ParameterSpec::name)->at_most) {
      std::int64_t& least = row.sizes.at(bound).least;
      least = std::max(least, size);
    }
    Sizes sizes;
    for (const ParameterSpec& spec : op_.parameters) {
      const std::optional<std::int64_t> nearest =
          spec.choices.empty()
              ? nearest_multiple(dice_.between(3, 6), spec.multiple_of, range_of(row, sizes.size(), sizes))
              : 0;
      if (!nearest) return std::nullopt;
      sizes.push_back(*nearest);
    }
    return sizes;
  }

  static Sizes sizes_of(const Case& subject) {
    Sizes sizes;
    for (const Parameter& parameter : subject.parameters)
      sizes.push_back(parameter.word.empty() ? parameter.value : 0);
    return sizes;
  }

  // It stands for a case's cost, and saturates.
  std::int64_t product_of(const Sizes& sizes) const {
    std::int64_t product = 1;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (sizes[i] > 0 && op_.parameters[i].at_most.empty() && __builtin_mul_overflow(product, sizes[i], &product))
        return std::numeric_limits<std::int64_t>::max();
    }
    return product;
  }

  SizeRange listed_range(std::size_t parameter) const {
    const auto [least, most] =
        std::ranges::minmax(listed_, {}, [&](const Sizes& sizes) { return sizes[parameter]; });
    return {least[parameter], most[parameter]};
  }

  // What the row and the statement allow a size, given the sizes before it.
  SizeRange range_of(const DrawRow& row, std::size_t parameter, const Sizes& sizes) const {
    const ParameterSpec& spec = op_.parameters[parameter];
    const SizeRange wanted = row.sizes.contains(spec.name) ? row.sizes.at(spec.name) : listed_range(parameter);
    SizeRange range{std::max(wanted.least, spec.at_least), std::min(wanted.most, spec.greatest)};
    for (std::size_t i = 0; i < parameter; ++i) {
      if (op_.parameters[i].name == spec.at_most) range.most = std::min(range.most, sizes[i]);
    }
    return range;
  }

  // Each size by itself, but a few copy or nearly copy an earlier one, and in some cases all are aligned.
  std::optional<Sizes> try_sizes(const DrawRow& row, Stratum stratum, std::int64_t turn) {
    const bool aligned = dice_.percent(15);
    const std::int64_t count = std::ssize(op_.parameters);
    Sizes sizes;
    for (const ParameterSpec& spec : op_.parameters) {
      if (!spec.choices.empty()) {
        sizes.push_back(0);
        continue;
      }
      const SizeRange range = range_of(row, sizes.size(), sizes);
      if (range.least > range.most) return std::nullopt;
      std::int64_t size = draw_size(dice_, range, std::exchange(stratum, {}), aligned);
      if (!sizes.empty() && dice_.percent(10)) {
        const std::int64_t earlier = sizes[static_cast<std::size_t>(dice_.between(0, std::ssize(sizes) - 1))];
        const std::int64_t near = earlier - (dice_.percent(50) ? 0 : dice_.between(1, 8));
        if (near >= range.least && near <= range.most) size = near;
      }
      std::int64_t unit = spec.at_most.empty() ? row.multiple_of : 1;
      const bool is_the_one = row.but_one && turn % count == std::ssize(sizes);
      if (is_the_one && row.remainder == 0)
        size = miss_multiple(dice_, std::clamp(size, range.least, range.most), std::exchange(unit, 1),
                             turn / count % 2 == 0);
      const std::int64_t remainder = unit > 1 && is_the_one == row.but_one ? row.remainder : 0;
      if (remainder > range.most || remainder % spec.multiple_of != 0) return std::nullopt;
      const auto multiple = nearest_multiple(size - remainder, std::lcm(unit, spec.multiple_of),
                                             {range.least - remainder, range.most - remainder});
      if (!multiple) return std::nullopt;
      sizes.push_back(*multiple + remainder);
    }
    const std::int64_t product = product_of(sizes);
    return product >= row.product.least && product <= row.product.most ? std::optional(sizes) : std::nullopt;
  }

  bool allows(const DrawRow& row, const Sizes& sizes) const {
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const ParameterSpec& spec = op_.parameters[i];
      const bool allowed = !spec.choices.empty()
                               ? sizes[i] == 0
                               : nearest_multiple(sizes[i], spec.multiple_of, range_of(row, i, sizes)) == sizes[i];
      if (!allowed) return false;
    }
    return true;
  }

  // One shape, or for `every_order` each order of one whose sizes differ as far as they can. None if the row has
  // none.
  std::vector<Sizes> draw_shapes(const DrawRow& row, Stratum stratum) {
    std::vector<Sizes> best;
    for (int attempt = 0; attempt < 4000; ++attempt) {
      std::optional<Sizes> sizes =
          try_sizes(row, attempt < 50 && !row.every_order ? stratum : Stratum{}, stratum.index);
      if (!sizes) continue;
      if (!row.every_order) return {*sizes};
      std::ranges::sort(*sizes);
      const bool all_differ = std::ranges::adjacent_find(*sizes) == sizes->end();
      std::vector<Sizes> orders;
      do {
        if (allows(row, *sizes)) orders.push_back(*sizes);
      } while (orders.size() < 24 && std::ranges::next_permutation(*sizes).found);
      if (orders.size() > best.size()) best = std::move(orders);
      if (all_differ) break;
    }
    return best;
  }

  // Successive turns go through every combination of a dataset and the choices.
  Case case_of(const Sizes& sizes, const Strings& datasets, std::size_t turn) const {
    Case subject{{}, datasets[turn % datasets.size()]};
    turn /= datasets.size();
    for (const ParameterSpec& spec : op_.parameters) {
      if (spec.choices.empty()) {
        subject.parameters.push_back({spec.name, sizes[subject.parameters.size()], ""});
        continue;
      }
      const std::size_t choice = turn % spec.choices.size();
      turn /= spec.choices.size();
      subject.parameters.push_back({spec.name, static_cast<std::int64_t>(choice), spec.choices[choice]});
    }
    return subject;
  }

  const Operator& op_;
  const DrawPlan& plan_;
  const DrawRequest& request_;
  Dice dice_;
  Strings enabled_;
  std::vector<Sizes> listed_;
  std::set<std::string> seen_;  // a label names the inputs, so a second call with it would show nothing new
};

}  // namespace

DrawnChecks draw_checks(const Operator& op, const DrawRequest& request) {
  DrawnChecks checks{.version = std::min(request.version, op.checks_version())};
  if (!op.draw_plan || checks.version < 2 || request.datasets.empty() || request.ranked.empty()) return checks;
  const DrawPlan& plan = *op.draw_plan;
  Drawing drawing(op, plan, request);
  std::vector<DrawRow> rows = plan.rows.empty() ? drawing.default_rows() : plan.rows;
  std::erase_if(rows, [&](const DrawRow& row) {
    return (!row.backends.empty() && !contains(row.backends, request.backend)) ||
           (!row.variants.empty() && !contains(row.variants, request.variant));
  });
  for (const DrawRow& row : rows) drawing.draw(row, checks.cases);
  checks.decoy_datasets = drawing.enabled_among(plan.at_ranked_sizes);
  for (const DrawRow& row : drawing.rows_below_ranked(plan.at_ranked_sizes)) drawing.draw(row, checks.below_ranked);
  // Last, so that the dice fall for the other cases as they do in version 2.
  if (checks.version >= 3) drawing.draw_remainders(rows, checks.cases);
  checks.size_rules = drawing.size_rules();
  return checks;
}

}  // namespace opjudge
