# Fills share/opjudge with what opjudge reads at run time.

set(OPJUDGE_SHARE "${PROJECT_BINARY_DIR}/share/opjudge")
set(shared_files)

# The files under `from` that match one of the patterns.
macro(opjudge_share from to)
  set(patterns ${ARGN})
  list(TRANSFORM patterns PREPEND "${PROJECT_SOURCE_DIR}/${from}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/${from}" ${patterns})
  list(FILTER files EXCLUDE REGEX __pycache__)
  foreach(file IN LISTS files)
    add_custom_command(OUTPUT "${OPJUDGE_SHARE}/${to}/${file}"
      COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/${from}/${file}" "${OPJUDGE_SHARE}/${to}/${file}"
      DEPENDS "${PROJECT_SOURCE_DIR}/${from}/${file}" COMMENT "Sharing ${from}/${file}" VERBATIM)
    list(APPEND shared_files "${OPJUDGE_SHARE}/${to}/${file}")
  endforeach()
endmacro()

foreach(pair include=include operators=operators reference=reference templates=templates datasets/suites=suites
             harness/compat/maca=compat/maca harness/compat/hip_on_cuda=compat/hip_on_cuda
             harness/compat/cuda_on_hip=compat/cuda_on_hip harness/compat/cuda_on_maca=compat/cuda_on_maca
             harness/tasks/opjudge_tasks=python/opjudge_tasks harness/referee/opjudge_referee=python/opjudge_referee
             harness/runner/opjudge_runner=python/opjudge_runner
             harness/queue/slurm=slurm tests/submissions=catalogue)
  string(REPLACE "=" ";" pair "${pair}")
  opjudge_share(${pair} *)
endforeach()
opjudge_share(harness/languages/python python *.py)
# The sources of what the built-in operators' checks call. Their digest is part of a judging's conditions.
opjudge_share(datasets checks/datasets *.cpp *.hpp)
opjudge_share(harness/tasks/checks checks/common *)
opjudge_share(harness/backends checks/backends *product.* sort.*)
add_custom_target(opjudge_share ALL DEPENDS ${shared_files})

# A starter for HIP or MACA is the one for CUDA under their names.
function(opjudge_map_starter starter prefix extension header)
  file(READ "${starter}" text)
  string(REGEX REPLACE "cuda([A-Z])" "${prefix}\\1" text "${text}")
  string(REGEX REPLACE "\\.cu$" "${extension}" starter "${starter}")
  file(CONFIGURE OUTPUT "${OPJUDGE_SHARE}/${starter}" CONTENT "#include <@header@>\n\n@text@" @ONLY)
endfunction()
file(GLOB starters CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/operators/*/starters/*.cu")
foreach(starter IN LISTS starters)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${starter}")
  opjudge_map_starter("${starter}" hip .hip hip/hip_runtime.h)
  opjudge_map_starter("${starter}" mc .maca mc_runtime.h)
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/MappedNames.cmake")
