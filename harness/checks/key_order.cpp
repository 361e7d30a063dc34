// Checks the first k pairs of a stable sort without sorting the rest.
#include <opjudge/key_order.hpp>
#include <optional>

namespace opjudge {
namespace {

using Indices = Scratch<std::uint32_t>;

// The first `limit` indices whose rank is in [low, high]; returns how many there are in all.
std::size_t select_ranks(Pairs all, bool descending, std::uint32_t low, std::uint32_t high, std::uint32_t* out,
                         std::size_t limit) {
  const float* keys = all.keys;
  const auto wanted = [=] OPJUDGE_HD(std::size_t i) { return key_rank(keys[i], descending) - low <= high - low; };
  return select_indices(all.size, wanted, out, limit);
}

// Sorts indices, which are in input order among equal keys, by their keys.
void sort_by_key(const float* keys, bool descending, std::uint32_t* indices, std::size_t count) {
  const Indices storage(count);
  std::uint32_t* ranks = storage.data();
  for_each(count, [=] OPJUDGE_HD(std::size_t i) { ranks[i] = key_rank(keys[indices[i]], descending); });
  stable_sort_pairs(ranks, indices, count);
}

Indices sort_everything(Pairs all, bool descending) {
  Indices result(all.size);
  std::uint32_t* indices = result.data();
  for_each(all.size, [=] OPJUDGE_HD(std::size_t i) { indices[i] = static_cast<std::uint32_t>(i); });
  sort_by_key(all.keys, descending, indices, all.size);
  return result;
}

// The k winners in order, if `last` is the last one's rank; otherwise nothing, or the winners all the same.
std::optional<Indices> winners_up_to(Pairs all, std::size_t k, bool descending, std::uint32_t last) {
  Indices kept(k + 4096);
  std::size_t count = select_ranks(all, descending, 0, last, kept.data(), kept.size());
  if (count < k) return std::nullopt;
  if (count > kept.size()) {  // too many ties to keep, and only the first few of them count
    const std::size_t better = last == 0 ? 0 : select_ranks(all, descending, 0, last - 1, kept.data(), k);
    if (better >= k) return std::nullopt;
    select_ranks(all, descending, last, last, kept.data() + better, k - better);
    count = k;
  }
  sort_by_key(all.keys, descending, kept.data(), count);
  return kept;
}

// By bisection. Only a wrong answer needs it, to say what the right one is.
std::uint32_t rank_of_kth(Pairs all, std::size_t k, bool descending) {
  std::uint32_t low = 0;
  for (std::uint32_t high = 0xffffffffU; low < high;) {
    const std::uint32_t middle = low + (high - low) / 2;
    if (select_ranks(all, descending, 0, middle, nullptr, 0) >= k) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

Indices find_winners(Pairs all, Pairs claimed, bool descending) {
  const std::size_t k = claimed.size;
  if (k > all.size / 2) return sort_everything(all, descending);
  const float last_key = to_host(claimed.keys + k - 1, 1)[0];
  std::optional<Indices> winners = winners_up_to(all, k, descending, key_rank(last_key, descending));
  if (!winners) winners = winners_up_to(all, k, descending, rank_of_kth(all, k, descending));
  return std::move(winners).value();
}

}  // namespace

Finding check_sorted_prefix(Pairs all, Pairs claimed, bool descending) {
  const Indices storage = find_winners(all, claimed, descending);
  const std::uint32_t* winners = storage.data();
  const auto key = [=] OPJUDGE_HD(std::size_t i) { return all.keys[winners[i]]; };
  const auto value = [=] OPJUDGE_HD(std::size_t i) { return all.values[winners[i]]; };
  return compare_bits("keys_out", claimed.keys, claimed.size, key) &
         compare_bits("values_out", claimed.values, claimed.size, value);
}

}  // namespace opjudge
