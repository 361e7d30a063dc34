// Headers named like the system's, names that the adapter has too, and an atomic that needs libatomic.
#include <time.h>

#include <atomic>
#include <cstring>
#include <opjudge/types.hpp>

#include "Time.h"
#include "string.h"
#include "time.h"

using namespace opjudge;
#define f32 float

struct Call {
  Lap lap;
  Text text;
};
using Bound = std::atomic<Call>;
static Bound variants;

inline f32 note_the_time() {
  Call call{{time(nullptr)}};
  std::strcpy(call.text.letters, "sum");
  variants = call;
  return 0;
}
