// What is particular to an operator whose inputs, reference and check are written in Python.
#pragma once

#include <map>
#include <opjudge/case.hpp>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"

namespace opjudge {

// Whose data and tolerance another benchmark's problems are judged by: ours, or its own.
inline const Strings problem_rules_names{"strict", "native"};

struct PythonOperator {
  enum class Form : unsigned char { python, kernelbench, gpu_mode };
  struct File {
    fs::path path;
    std::string text;
  };

  Form form = Form::python;
  fs::path main;
  std::map<std::string, File> files;  // by the name that they are imported under, as in reference.py
  bool has_floor = false;
  bool takes_cpp = false;

  // The rest is for other benchmarks' problems.
  bool native = false;
  std::string obstacle;  // a sentence on why it cannot be judged anywhere; usually empty
  std::vector<Case> ranked;
  std::vector<Case> unranked;
  std::vector<Case> closing;  // checked after all that are timed
  Strings gpus;               // that it was written for, if that is known
  std::string ranking_by;     // GPU MODE's: last, mean or geom
  int level = 0;              // KernelBench's, from its folder's name; 0 if that does not tell

  bool is_problem() const { return form != Form::python; }
  std::string digest() const;
  void add_file(const std::string& name, const fs::path& path);  // throws InputError
};

constexpr auto names_of(PythonOperator::Form /*form*/) { return std::array{"python", "kernelbench", "gpu_mode"}; }

// Of a folder with a reference.py, which may import the folder's other Python files.
PythonOperator read_own_python_operator(const fs::path& folder);

// Whether a line of the text begins by defining, assigning or importing that name. Nothing is run.
bool defines_name(const std::string& text, const std::string& name);

}  // namespace opjudge
