// The referee's side of top-k.
#include "operators/topk_pair/pairs.hpp"

std::unique_ptr<opjudge::Task> opjudge_make_task(std::string_view) {
  return std::make_unique<opjudge::FirstPairs>("k");
}
