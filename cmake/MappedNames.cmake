# Writes the mechanical part of the mapping headers from the installed toolkits, so that no name is ever missing.

# The names in some headers that begin with the prefix, without it.
function(opjudge_names_in result prefix folder)
  set(names)
  foreach(header IN LISTS ARGN)
    file(READ "${folder}/${header}" text)
    string(REGEX MATCHALL "${prefix}[A-Z][A-Za-z0-9_]*" found "${text}")
    list(APPEND names ${found})
  endforeach()
  list(REMOVE_DUPLICATES names)
  list(SORT names)
  list(TRANSFORM names REPLACE "^${prefix}(.*)$" "\\1")
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Defines each name with the prefix `from` as the one with `to`. CUDA says DevAttr where the others say DeviceAttribute.
function(opjudge_write_names file from to)
  set(names ${ARGN})
  set(attributes ${ARGN})
  list(TRANSFORM names REPLACE "^(.+)$" "#define ${from}\\1 ${to}\\1\n")
  if(to STREQUAL "cuda")
    list(FILTER attributes INCLUDE REGEX "^DevAttr.")
    list(TRANSFORM attributes REPLACE "^DevAttr(.*)$" "#define ${from}DeviceAttribute\\1 cudaDevAttr\\1\n")
  else()
    list(FILTER attributes INCLUDE REGEX "^DeviceAttribute[A-Z]")
    list(TRANSFORM attributes REPLACE "^DeviceAttribute(.*)$" "#define ${from}DevAttr\\1 ${to}DeviceAttribute\\1\n")
  endif()
  string(JOIN "" text "#pragma once\n" ${names} ${attributes})
  file(CONFIGURE OUTPUT "${OPJUDGE_SHARE}/compat/${file}" CONTENT "${text}" @ONLY)
endfunction()

if("cuda" IN_LIST OPJUDGE_BACKENDS)
  find_path(OPJUDGE_CUDA_HEADERS cuda_runtime_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
  opjudge_names_in(names cuda "${OPJUDGE_CUDA_HEADERS}" cuda_runtime_api.h cuda_runtime.h driver_types.h)
  opjudge_write_names(maca/mc_names.h mc cuda ${names})
  list(REMOVE_ITEM names ErrorOutOfMemory)  # only a comment has it
  opjudge_write_names(hip_on_cuda/hip/hip_names.h hip cuda ${names})

  find_path(OPJUDGE_CUB_FOLDER cub/cub.cuh PATHS ${cccl_folders} ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
  set(mccub "${OPJUDGE_SHARE}/compat/maca/mccub")
  foreach(folder . block device iterator thread warp)
    file(GLOB headers RELATIVE "${OPJUDGE_CUB_FOLDER}/cub" "${OPJUDGE_CUB_FOLDER}/cub/${folder}/*.cuh")
    foreach(header IN LISTS headers)
      file(CONFIGURE OUTPUT "${mccub}/${header}" CONTENT "#pragma once\n#include <cub/${header}>\nnamespace mccub = cub;\n" @ONLY)
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT "${mccub}/mccub.cuh" CONTENT "#pragma once\n#include \"cub.cuh\"\n" @ONLY)
endif()

if(OPJUDGE_HIP_ON_AMD)
  opjudge_names_in(names hip "${OPJUDGE_HIP_HEADERS}/hip" hip_runtime_api.h driver_types.h)
  list(REMOVE_ITEM names DeviceProp HostAlloc MallocHost FreeHost)  # the headers map these themselves
  opjudge_write_names(cuda_on_hip/cuda_names.h cuda hip ${names})
  list(REMOVE_ITEM names DeviceProp_t DeviceAttribute_t)
  opjudge_write_names(maca_on_hip/mc_names.h mc hip ${names})

  # Each of CUB's usual headers stands for all of hipCUB, which only some systems have.
  foreach(header cub mccub block/block_radix_sort block/block_reduce block/block_scan block/block_load block/block_store
                 device/device_radix_sort device/device_reduce device/device_scan device/device_select warp/warp_reduce warp/warp_scan)
    file(CONFIGURE OUTPUT "${OPJUDGE_SHARE}/compat/maca_on_hip/mccub/${header}.cuh"
         CONTENT "#pragma once\n#include <hipcub/hipcub.hpp>\nnamespace mccub = hipcub;\nnamespace cub = hipcub;\n")
  endforeach()
endif()

if(OPJUDGE_MACA_ON_METAX)
  file(GLOB headers RELATIVE "${OPJUDGE_MACA_HEADERS}/mcr" "${OPJUDGE_MACA_HEADERS}/mcr/mc_runtime*.h")
  opjudge_names_in(names mc "${OPJUDGE_MACA_HEADERS}/mcr" ${headers})
  list(REMOVE_ITEM names DeviceProp HostAlloc HostAllocDefault)  # the headers map these themselves
  opjudge_write_names(cuda_on_maca/cuda_names.h cuda mc ${names})
endif()
