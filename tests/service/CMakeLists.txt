opjudge_add_tests(service_tests "" course_test.cpp roster_test.cpp served_property_test.cpp serving_test.cpp)
target_link_libraries(service_tests PRIVATE opjudge_served)
target_precompile_headers(service_tests REUSE_FROM test_headers)
set_target_properties(service_tests PROPERTIES POSITION_INDEPENDENT_CODE OFF)
opjudge_unity_build(service_tests)

# Each method of the tests in Python is a test of its own.
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
foreach(module IN LISTS modules)
  file(STRINGS ${module} methods REGEX "def test_")
  foreach(method IN LISTS methods)
    string(REGEX MATCH "test_[a-z0-9_]+" method "${method}")
    add_test(NAME Service.${method} COMMAND "${on_given_core}" python3 -B -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}" -k "*.${method}")
    set_tests_properties(Service.${method} PROPERTIES ${on_one_core} SKIP_REGULAR_EXPRESSION "skipped=1" ENVIRONMENT
      "OPJUDGE=$<TARGET_FILE:opjudge>;OPJUDGE_CACHE=${PROJECT_BINARY_DIR}/tests/cache;PYTHONPATH=${PROJECT_SOURCE_DIR}/benchmarks")
  endforeach()
endforeach()
