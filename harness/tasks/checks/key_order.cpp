// Checks the first k pairs of a stable sort without sorting the rest.
#include <opjudge/key_order.hpp>
#include <optional>

namespace opjudge {
namespace {

using Indices = Scratch<std::uint32_t>;

template <class Bits>
struct RankedKeys {
  using Rank = typename KeyFormat<Bits>::Rank;

  const Bits* keys;
  std::size_t size;
  KeyFormat<Bits> format;
  bool descending;

  OPJUDGE_HD Rank rank(std::size_t i) const { return format.rank(keys[i], descending); }
};

// The first `limit` indices whose rank is in [low, high]; returns how many there are in all.
template <class Keys>
std::size_t select_ranks(Keys all, typename Keys::Rank low, typename Keys::Rank high, std::uint32_t* out,
                         std::size_t limit) {
  const auto wanted = [=] OPJUDGE_HD(std::size_t i) { return all.rank(i) - low <= high - low; };
  return select_indices(all.size, wanted, out, limit);
}

// Sorts indices, which are in input order among equal keys, by their keys: by 32 bits at a time, the low ones
// first.
template <class Keys>
void sort_by_key(Keys all, std::uint32_t* indices, std::size_t count) {
  const Indices storage(count);
  std::uint32_t* ranks = storage.data();
  for (unsigned shift = 0; shift < 8 * sizeof(typename Keys::Rank); shift += 32) {
    for_each(count, [=] OPJUDGE_HD(std::size_t i) {
      ranks[i] = static_cast<std::uint32_t>(all.rank(indices[i]) >> shift);
    });
    stable_sort_pairs(ranks, indices, count);
  }
}

template <class Keys>
Indices sort_everything(Keys all) {
  Indices result(all.size);
  std::uint32_t* indices = result.data();
  for_each(all.size, [=] OPJUDGE_HD(std::size_t i) { indices[i] = static_cast<std::uint32_t>(i); });
  sort_by_key(all, indices, all.size);
  return result;
}

// The k winners in order, if `last` is the last one's rank; otherwise nothing, or the winners all the same.
template <class Keys>
std::optional<Indices> winners_up_to(Keys all, std::size_t k, typename Keys::Rank last) {
  Indices kept(k + 4096);
  std::size_t count = select_ranks(all, 0, last, kept.data(), kept.size());
  if (count < k) return std::nullopt;
  if (count > kept.size()) {  // too many ties to keep, and only the first few of them count
    const std::size_t better = last == 0 ? 0 : select_ranks(all, 0, last - 1, kept.data(), k);
    if (better >= k) return std::nullopt;
    select_ranks(all, last, last, kept.data() + better, k - better);
    count = k;
  }
  sort_by_key(all, kept.data(), count);
  return kept;
}

// By bisection. Only a wrong answer needs it, to say what the right one is.
template <class Keys>
auto rank_of_kth(Keys all, std::size_t k) {
  typename Keys::Rank low = 0;
  for (auto high = decltype(all.format)::last_rank; low < high;) {
    const auto middle = low + (high - low) / 2;
    if (select_ranks(all, 0, middle, nullptr, 0) >= k) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

template <class Bits>
Indices find_winners(RankedKeys<Bits> all, const Bits* claimed, std::size_t k) {
  if (k > all.size / 2) return sort_everything(all);
  const Bits last_key = to_host(claimed + k - 1, 1)[0];
  std::optional<Indices> winners = winners_up_to(all, k, all.format.rank(last_key, all.descending));
  if (!winners) winners = winners_up_to(all, k, rank_of_kth(all, k));
  return std::move(winners).value();
}

template <class Bits>
Finding check_pairs(KeyType type, KeyFormat<Bits> format, PairsOfAnyType all, PairsOfAnyType claimed,
                    bool descending) {
  const auto* keys = static_cast<const Bits*>(all.keys);
  const auto* claimed_keys = static_cast<const Bits*>(claimed.keys);
  const Indices storage = find_winners<Bits>({keys, all.size, format, descending}, claimed_keys, claimed.size);
  const std::uint32_t* winners = storage.data();
  const auto wrong_keys = sum<detail::Tally>(claimed.size, [=] OPJUDGE_HD(std::size_t i) {
    return claimed_keys[i] == keys[winners[i]] ? detail::Tally{} : detail::Tally{1, i};
  });
  Finding of_keys;
  if (wrong_keys.count > 0) {
    const std::uint32_t due = to_host(winners + wrong_keys.first, 1)[0];
    of_keys = detail::mistake("keys_out", wrong_keys, claimed.size,
                              show_key(type, to_host(claimed_keys + wrong_keys.first, 1)[0]),
                              show_key(type, to_host(keys + due, 1)[0]));
  }
  const auto value = [=] OPJUDGE_HD(std::size_t i) { return all.values[winners[i]]; };
  return of_keys & compare_bits("values_out", claimed.values, claimed.size, value);
}

}  // namespace

Finding check_sorted_prefix(KeyType type, PairsOfAnyType all, PairsOfAnyType claimed, bool descending) {
  return with_key_format(type, [&](auto format) { return check_pairs(type, format, all, claimed, descending); });
}

Finding check_sorted_prefix(Pairs all, Pairs claimed, bool descending) {
  return check_sorted_prefix(KeyType::f32, {all.keys, all.values, all.size},
                             {claimed.keys, claimed.values, claimed.size}, descending);
}

}  // namespace opjudge
