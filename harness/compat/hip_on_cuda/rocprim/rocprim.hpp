// The part of rocPRIM that opjudge's own defaults call, over CUB and Thrust.
#pragma once

#include "device/device_radix_sort.hpp"
#include "device/device_reduce.hpp"
#include "device/device_transform.hpp"
#include "iterator/counting_iterator.hpp"
#include "iterator/transform_iterator.hpp"
