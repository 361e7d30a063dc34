// The code of an operator whose inputs, reference and check are written in Python.
#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "base/text.hpp"

namespace opjudge {

// Whose data and tolerance another benchmark's problems are judged by: ours, or its own.
inline const Strings problem_rules_names{"strict", "native"};

struct PythonOperator {
  struct File {
    fs::path path;
    std::string text;
  };

  std::string format = "python";  // a module of opjudge_tasks.formats; by default that of an organizer's own
  fs::path main;
  std::map<std::string, File> files;  // by the name that they are imported under, as in reference.py
  bool native = false;
  std::string details = "{}";  // JSON, which the format has written for itself

  std::string digest(const std::string& other_facts = "") const;
  void add_file(const std::string& name, const fs::path& path);  // throws InputError
};

// Of a folder with a reference.py, which may import the folder's other Python files.
PythonOperator read_own_python_operator(const fs::path& folder);

// Whether its reference.py counts the operations of a case.
bool defines_cost(const PythonOperator& python);

}  // namespace opjudge
