// Another name for MACA's runtime.
#pragma once

#include "mc_runtime.h"
