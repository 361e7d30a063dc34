# Writes the mechanical part of the MACA headers from the installed toolkit, so that no name is ever missing.

set(maca "${OPJUDGE_SHARE}/compat/maca")

find_path(OPJUDGE_CUDA_HEADERS cuda_runtime_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
set(names)
foreach(header cuda_runtime_api.h cuda_runtime.h driver_types.h)
  file(READ "${OPJUDGE_CUDA_HEADERS}/${header}" text)
  string(REGEX MATCHALL "cuda[A-Z][A-Za-z0-9_]*" found "${text}")
  list(APPEND names ${found})
endforeach()
list(REMOVE_DUPLICATES names)
list(SORT names)
set(attributes ${names})
list(FILTER attributes INCLUDE REGEX "^cudaDevAttr.")
list(TRANSFORM names REPLACE "^cuda(.*)$" "#define mc\\1 cuda\\1\n")
list(TRANSFORM attributes REPLACE "^cudaDevAttr(.*)$" "#define mcDeviceAttribute\\1 cudaDevAttr\\1\n")
string(JOIN "" text "#pragma once\n" ${names} ${attributes})
file(CONFIGURE OUTPUT "${maca}/mc_names.h" CONTENT "${text}" @ONLY)

find_path(OPJUDGE_CUB_FOLDER cub/cub.cuh PATHS ${cccl_folders} ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
foreach(folder . block device iterator thread warp)
  file(GLOB headers RELATIVE "${OPJUDGE_CUB_FOLDER}/cub" "${OPJUDGE_CUB_FOLDER}/cub/${folder}/*.cuh")
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT "${maca}/mccub/${header}"
         CONTENT "#pragma once\n#include <cub/${header}>\nnamespace mccub = cub;\n" @ONLY)
  endforeach()
endforeach()
file(CONFIGURE OUTPUT "${maca}/mccub/mccub.cuh" CONTENT "#pragma once\n#include \"cub.cuh\"\n" @ONLY)
