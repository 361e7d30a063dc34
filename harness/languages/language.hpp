// A language finds a submission's files and builds them into a program, which says how its runner starts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/backends/backend.hpp"
#include "harness/languages/resources.hpp"
#include "harness/languages/sources/sources.hpp"
#include "harness/referee/protocol/protocol.hpp"
#include "harness/tasks/operator.hpp"

namespace opjudge {

// What to build for. It needs no device.
struct Target {
  const Backend* backend = nullptr;
  std::string architecture;
};

// What a contestant may add to a build of their own.
struct BuildOptions {
  std::map<std::string, std::string> macros;
  bool sanitized = false;
  bool interpreted = false;         // Triton's kernels run in its interpreter
  bool as_reference = false;        // of an operator in Python
  bool compiles_reference = false;  // with torch.compile
  bool reports_loops = false;       // the log gets the vectorizer's report
};

struct BuildRequest {
  const Operator& op;
  Strings variants;
  Target target;
  Limits limits;
  Strings forbidden;  // libraries
  BuildOptions options;
};

struct BuiltVariant {
  Status status;  // `accepted` if it can be run
  Launch launch;
};

struct Program {
  std::map<std::string, BuiltVariant> variants;  // every one that was asked for
  std::string log;                               // the compiler's output
  std::vector<KernelResources> kernels;
  bool has_compiled = false;  // set where a program may be skipped after that, for lack of what calls it

  // The same status, or the same launch, for every variant.
  static Program alike(const Strings& variants, const BuiltVariant& built);
  bool can_run() const;
  // The verdict as far as building decides it.
  Status status(const Strings& order_of_variants) const;
};

struct CompilerFacts {
  fs::path program;
  std::string identity;  // changes whenever its output might
  std::string version;   // one line, for people
  Strings flags;
};

// How well a file suits a back end. Of a team's files for one operator, the best is judged there. A portable
// one is written for no back end in particular, and gives way to a file that is, on that back end.
enum class Fit : unsigned char { none, portable, mapped, native };

// A right program for a compiler that submissions start themselves. It builds unless the machine is at fault.
struct CompilerCheck {
  std::string compiler;
  Strings mentioned_as;  // in a submission that uses it
  Sources sources;
  bool is_slow = false;  // too much so to try with no cause
};

struct Contest;

class Language {
 public:
  virtual ~Language() = default;

  virtual std::string name() const = 0;
  virtual Strings extensions() const = 0;  // in lower case, with the dot
  // Then a team may keep files in it beside its entries, and a file in another language goes first.
  virtual bool is_for_scripts_too() const { return false; }
  // With the contest's choice of compiler or interpreter, if it has one.
  virtual const Language& as_in(const Contest& /*contest*/) const { return *this; }
  virtual Fit fit(const fs::path& file, const Backend& backend) const = 0;

  // The file with all that it uses from its folder. Throws InputError with a reason for the contestant.
  virtual Sources collect(const fs::path& file, Bytes limit) const = 0;

  // Both throw Unavailable if the compiler is missing or does not work. Any thread may call them.
  virtual CompilerFacts compiler(const Target& target) const = 0;
  virtual Program build(const Sources& sources, const BuildRequest& request) const = 0;
  virtual std::vector<CompilerCheck> compiler_checks(const Target& /*target*/) const { return {}; }
};

}  // namespace opjudge
