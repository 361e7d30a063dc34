// The translation unit that puts an operator's adapter around a submission.
#pragma once

#include <map>
#include <string>

#include "harness/languages/cpp/object_cache.hpp"
#include "harness/tasks/operator.hpp"

namespace opjudge {

// `hidden` renames all that the adapter puts in the namespace opjudge, for a submission that has the same names.
enum class AdapterNames : unsigned char { visible, hidden };

// With no variants it exports nothing.
std::string wrapper_text(const Operator& op, const Strings& variants, const std::string& macros = "",
                         AdapterNames names = AdapterNames::visible);

// The folders of ours that such a unit sees.
std::map<std::string, fs::path> links_for(const Operator& op);

}  // namespace opjudge
