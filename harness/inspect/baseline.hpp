// The references alone: the CPU against a GPU, and one operator by device and variant.
#pragma once

#include <optional>

#include "harness/judge/judge.hpp"

namespace opjudge {

struct BaselineCell {
  std::string backend;
  std::string device;
  Case subject;
  BaselineResult result;

  bool measured() const { return result.status.accepted(); }
};

// Each side has been held to the operator's tolerance, so on equal inputs the two agree.
struct Agreement {
  enum class Kind : unsigned char { neither_ran, one_checked, identical, close, failed, inputs_differ };

  Kind kind = Kind::neither_ran;
  double difference = 0;  // if close: the largest in a sample of the outputs, over the largest magnitude

  bool failed() const { return kind == Kind::failed || kind == Kind::inputs_differ; }
};

// One variant on the CPU and on one GPU. A side that was not asked for is `skipped` with no reason.
struct BaselineRow {
  std::string operator_name;
  std::string variant;
  BaselineCell cpu, gpu;

  Agreement agreement() const;
};

struct BaselineReport {
  std::vector<BaselineRow> rows;
  Strings surveyed_variants;
  std::vector<std::vector<BaselineCell>> survey;  // by device, then by variant
  bool queued = false;

  // Something was measured, and nothing was wrong.
  bool sound() const;
};

struct BaselineRequest {
  std::vector<const OperatorRules*> operators;
  std::vector<const Backend*> backends;
  std::optional<int> device;  // of a GPU's back end; empty for all
  JudgeOptions options;
  Repeats repeats;
  std::optional<std::int64_t> size;
  std::optional<Bytes> host_memory;
  std::string surveyed_operator;  // is also timed on every device
};

BaselineReport time_defaults(const BaselineRequest& request, Observer& observer);

}  // namespace opjudge
