// When and how often teams may submit to a served contest.
#include "harness/contest/participation.hpp"

#include "base/moment.hpp"

namespace opjudge {
namespace {

std::string read_timestamp(const YamlNode& node) { return format_timestamp(node.parse(parse_moment)); }

std::size_t read_quota(const YamlNode& node) {
  const std::int64_t count = node.parse(parse_count);
  if (count < 1) node.fail("'" + node.key + "' must be at least 1; leave it out for no limit");
  return static_cast<std::size_t>(count);
}

}  // namespace

std::string Participation::deadline_of(const std::string& team) const {
  const auto extension = extensions.find(folded(team));
  return extension == extensions.end() || deadline.empty() ? deadline : std::max(deadline, extension->second);
}

void read_participation(const YamlNode& root, Participation& terms) {
  for (const auto& [key, timestamp] :
       {std::pair{"opens", &terms.opens}, {"deadline", &terms.deadline}, {"freeze", &terms.freeze}}) {
    const YamlNode* node = root.find(key);
    if (node != nullptr) *timestamp = node->kind == YamlNode::Kind::null ? "" : read_timestamp(*node);
  }
  if (!terms.deadline.empty() && terms.deadline <= terms.opens)
    root.at(root.find("deadline") != nullptr ? "deadline" : "opens").fail("the deadline is not later than 'opens'");
  if (const YamlNode* extensions = root.find("extensions")) {
    for (const YamlNode& team : extensions->entries())
      terms.extensions[folded(printable(team.key))] = read_timestamp(team);
  }
  if (const YamlNode* quota = root.find("quota")) {
    quota->allow_keys({"per_day", "queued"});
    if (const YamlNode* per_day = quota->find("per_day")) terms.per_day = read_quota(*per_day);
    if (const YamlNode* queued = quota->find("queued")) terms.queued = read_quota(*queued);
  }
}

}  // namespace opjudge
