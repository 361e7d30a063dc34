# Fills share/opjudge with what opjudge reads at run time.

set(OPJUDGE_SHARE "${PROJECT_BINARY_DIR}/share/opjudge")
set(shared_files)
foreach(pair include=include operators=operators reference=reference templates=templates datasets/suites=suites
             harness/compat/maca=compat/maca harness/batch/slurm=slurm tests/submissions=catalogue)
  string(REPLACE "=" ";" pair "${pair}")
  list(GET pair 0 from)
  list(GET pair 1 to)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/${from}" "${PROJECT_SOURCE_DIR}/${from}/*")
  foreach(file IN LISTS files)
    add_custom_command(OUTPUT "${OPJUDGE_SHARE}/${to}/${file}"
      COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/${from}/${file}" "${OPJUDGE_SHARE}/${to}/${file}"
      DEPENDS "${PROJECT_SOURCE_DIR}/${from}/${file}" COMMENT "Sharing ${from}/${file}" VERBATIM)
    list(APPEND shared_files "${OPJUDGE_SHARE}/${to}/${file}")
  endforeach()
endforeach()
add_custom_target(opjudge_share ALL DEPENDS ${shared_files})

if("cuda" IN_LIST OPJUDGE_BACKENDS)
  include("${CMAKE_CURRENT_LIST_DIR}/MacaNames.cmake")
endif()
