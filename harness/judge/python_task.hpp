// What judging takes for an operator that is written in Python.
#pragma once

#include "harness/judge/rules.hpp"

namespace opjudge {

// The entry of the team `reference`, with the operator's files.
Sources python_reference_source(const Operator& op);

// Changes with the operator's files and with opjudge's code that calls them.
std::string python_checks_digest(const Operator& op);

// Tells the job which interpreter must run its referee, and what to load there. Does nothing for another operator.
void add_python_task(Job& job, const Rules& rules, const Device& device);

// Accepted unless the operator itself keeps that submission from being judged here.
Status admission_to_operator(const Submission& submission, const Rules& rules);

}  // namespace opjudge
