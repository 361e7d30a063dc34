// What the routes say of submissions and of the contest.
#pragma once

#include "service/contest/submission_view.hpp"

namespace opjudge::service {

Document submission_document(const SubmissionView& view);
Document contest_document(Service& service);
Document operators_document(const Contest& contest, const Strings& backends);

// Those of the service's back ends that it has, or has had, a device for. All of them until it knows of one.
Strings offered_backends(const Service& service, const ContestFolder& folder);

// By the file's name.
std::map<std::string, fs::path> starters_of(const OperatorRules& rules, const Contest& contest,
                                            const Strings& backends);

std::string compact_json(const Document& document);
Document text_or_null(const std::string& text);  // null for an empty one

}  // namespace opjudge::service
