// The referee's side of top-k.
#include "operators/topk_pair/pairs.hpp"

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view variant) {
  return opjudge::make_key_task<opjudge::FirstPairs>(variant, "k");
}
