// Works out which entries are due on one back end, and about how long they will take.
#pragma once

#include <memory>

#include "harness/batch/batch.hpp"

namespace opjudge {

// One entry to judge on one model of device.
struct Assignment {
  Entry key;  // with the device, the team, the operator and the fingerprint that a current entry has
  const Event* event = nullptr;
  const Toolchain* toolchain = nullptr;
  Sources sources;
  std::string why;
  Seconds estimate{};

  bool is_reference() const { return key.team == reference_team; }
};

struct Agenda {
  std::unique_ptr<Judge> judge;        // on the first of the devices
  std::map<int, std::string> devices;  // the model of each that may be used, by number
  std::vector<Assignment> due;         // the references first
  std::vector<Verdict> standing;       // of the teams' entries that are not due

  Seconds estimate() const;
};

// Throws Unavailable if the back end cannot be used.
Agenda make_agenda(const Batch& batch, const std::string& backend, const std::vector<Entry>& stored);

// Why the stored entry, which may be null, will not do; empty if it will.
std::string why_due(const Batch& batch, const Assignment& assignment, const Entry* stored);

}  // namespace opjudge
