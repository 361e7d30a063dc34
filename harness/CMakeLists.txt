# Each folder may use only those before it.
foreach(folder sandbox/process sandbox backends referee/protocol runner/messages runner/supervise runner runner/python referee compat
               languages/sources tasks contest languages languages/cpp languages/python judge queue/scheduler results queue intake inspect)
  add_subdirectory(${folder})
endforeach()

include("${PROJECT_SOURCE_DIR}/cmake/Backend.cmake")
foreach(backend IN LISTS OPJUDGE_BACKENDS)
  if(backend IN_LIST OPJUDGE_BUILT_BACKENDS)
    add_subdirectory(backends/${backend})
  else()
    file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/lib/opjudge/${backend}")  # what an earlier build left would go stale
  endif()
endforeach()
