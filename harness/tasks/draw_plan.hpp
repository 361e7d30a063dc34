// An operator's `drawn` key: how many unranked cases come from an entry's seed, and from which ranges.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/yaml_input.hpp"

namespace opjudge {

struct Operator;

// Both ends included.
struct SizeRange {
  std::int64_t least = 1;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
};

struct DrawRow {
  std::size_t count = 0;
  std::map<std::string, SizeRange> sizes;  // one that is absent keeps within the listed cases
  SizeRange product;                       // of the sizes that no other size bounds
  std::int64_t multiple_of = 1;            // of those too
  std::int64_t remainder = 0;              // or they exceed such a multiple by this
  bool but_one = false;                    // one size of each case, in turn, is no such multiple
  bool every_order = false;                // each shape is called with its sizes in every order
  Strings datasets;                        // taken in turn; empty for all
  Strings backends;                        // empty for all
  Strings variants;                        // empty for all
};

struct DrawPlan {
  std::map<std::string, std::string> datasets;  // for drawn cases only, each with the dataset that enables it
  Strings at_ranked_sizes;                      // those of them that are also decoys
  Strings at_remainders;                        // the datasets in which every remainder is met; empty for the first
  std::vector<DrawRow> rows;                    // empty where they follow from the listed cases
};

// From `true`, `false` or a map. The operator's parameters, datasets and variants must have been read.
std::optional<DrawPlan> read_draw_plan(const YamlNode& node, const Operator& op);

// All that the operator says about drawing, for a hash of the rules. Empty if it has no plan.
std::string describe_draws(const Operator& op);

}  // namespace opjudge
