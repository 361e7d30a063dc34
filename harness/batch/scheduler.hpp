// Works through an agenda: compilers run ahead, and each device measures one entry at a time.
#pragma once

#include "harness/batch/agenda.hpp"
#include "harness/batch/observer.hpp"

namespace opjudge {

// Returns the verdict of each assignment, in the agenda's order.
std::vector<Verdict> carry_out(Agenda& agenda, const Batch& batch, Observer& observer);

// Records an entry, with the sources and the contest file that replaying it takes. Returns whether it stands.
bool record_with_sources(const ResultsFolder& results, const Judged& judged, const Sources& sources,
                         const Contest& contest);

}  // namespace opjudge
