# Each folder may use only those before it.
foreach(folder process confine backends protocol runner referee compat sources contest languages languages/cpp judge
               schedule inspect organize)
  add_subdirectory(${folder})
endforeach()

include("${PROJECT_SOURCE_DIR}/cmake/Backend.cmake")
foreach(backend IN LISTS OPJUDGE_BACKENDS)
  add_subdirectory(backends/${backend})
endforeach()
