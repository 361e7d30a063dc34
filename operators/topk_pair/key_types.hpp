// From a variant's name to its type of key, for the plug-ins of top-k and sorting.
#pragma once

#include <opjudge/key_format.hpp>
#include <opjudge/task.hpp>
#include <opjudge/types.hpp>

namespace opjudge {

// The task gets the type twice: as its template argument, and as its first argument.
template <template <class> class KeyTask, class... Arguments>
std::unique_ptr<Task> make_key_task(std::string_view variant, Arguments... arguments) {
  if (variant.starts_with("f16")) return std::make_unique<KeyTask<f16>>(KeyType::f16, arguments...);
  if (variant.starts_with("bf16")) return std::make_unique<KeyTask<bf16>>(KeyType::bf16, arguments...);
  if (variant.starts_with("f64")) return std::make_unique<KeyTask<double>>(KeyType::f64, arguments...);
  if (variant.starts_with("i32")) return std::make_unique<KeyTask<std::int32_t>>(KeyType::i32, arguments...);
  if (variant.starts_with("i64")) return std::make_unique<KeyTask<std::int64_t>>(KeyType::i64, arguments...);
  return std::make_unique<KeyTask<float>>(KeyType::f32, arguments...);
}

inline bool is_descending(const Trial& trial) { return trial.subject.choice("order") == "descending"; }

}  // namespace opjudge
