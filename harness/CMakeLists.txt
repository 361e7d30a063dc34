# Each folder may use only those before it.
foreach(folder process confine backends protocol messages supervise runner runner/python referee compat sources contest languages languages/cpp languages/python judge
               schedule inspect results queue organize requests)
  add_subdirectory(${folder})
endforeach()

include("${PROJECT_SOURCE_DIR}/cmake/Backend.cmake")
foreach(backend IN LISTS OPJUDGE_BACKENDS)
  add_subdirectory(backends/${backend})
endforeach()
