// An operator's plug-in, and the choice between that and Python.
#include "harness/judge/task_code.hpp"

namespace opjudge {
namespace {

class PluginCode final : public TaskCode {
 public:
  std::string obstacle(const Contest& /*contest*/) const override { return ""; }
  Sources reference_source(const Operator& op, const Toolchain& toolchain) const override {
    return opjudge::reference_source(op, toolchain);
  }
  std::string checks_digest(const Operator& op) const override { return opjudge::checks_digest(op); }
  OperatorParts build(const Operator& op, const Toolchain& toolchain) const override {
    return prepare_operator(op, toolchain);
  }
  void describe_to_referee(const Rules& /*rules*/, const Device& /*device*/, Job& /*job*/) const override {}
};

}  // namespace

const TaskCode& task_code_of(const Operator& op) {
  static constinit PluginCode plugin;
  return op.python ? python_task_code() : plugin;
}

}  // namespace opjudge
