#include "lib\sum.h"
