// Reviews a pull request: judges what it has changed, by the rules of its base.
#pragma once

#include "harness/intake/git.hpp"
#include "harness/judge/local_device.hpp"
#include "harness/judge/observer.hpp"
#include "harness/judge/rules.hpp"

namespace opjudge {

struct Review {
  enum class Outcome : unsigned char { accepted, rejected, not_judged };

  Strings refusals;  // if there are any, nothing was judged
  Strings notes;
  std::vector<Entry> entries;

  Outcome outcome() const;
};

constexpr auto names_of(Review::Outcome /*outcome*/) { return std::array{"accepted", "rejected", "not judged"}; }

struct ReviewRequest {
  const GitBase& repository;
  fs::path base;  // where the base's files have been written out
  fs::path tree;  // from the repository's root
  std::string author;
  const Contest& contest;
  const Catalogue& catalogue;
  std::vector<const Backend*> backends;
  int device = 0;
  bool with_reference = true;
};

Review review_pull_request(const ReviewRequest& request, Observer& observer);

}  // namespace opjudge
