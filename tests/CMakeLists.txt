find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_flags INTERFACE)
target_link_libraries(test_flags INTERFACE GTest::gmock GTest::gtest_main)
target_compile_options(test_flags INTERFACE -O0 -fPIC)
opjudge_precompile(test_headers LINKS test_flags HEADERS gmock/gmock.h regex)

add_library(test_support STATIC support/support.cpp)
target_link_libraries(test_support PUBLIC opjudge_inspect test_flags)
target_compile_definitions(test_support PRIVATE OPJUDGE_SOURCE="${PROJECT_SOURCE_DIR}" OPJUDGE_BUILD="${PROJECT_BINARY_DIR}")

# A judge has its cores to itself, so tests that see all cores take turns, and they come first. Those that are not about measuring
# get a core each. They also state a small cache, since evicting the real one would take most of their time.
set(on_all_cores TIMEOUT 900 COST 1000)
set(on_one_core TIMEOUT 900 RESOURCE_GROUPS cores:1 ENVIRONMENT_MODIFICATION OPJUDGE_CPU_CACHE_SIZE=set:1Mi)
# PROCESSOR_AFFINITY would do this, but has no effect in Debian's CMake.
set(on_given_core "${CMAKE_CURRENT_SOURCE_DIR}/support/on_given_core.py")

# opjudge_add_tests(TARGET PREFIX SOURCE... [ON_ALL_CORES FILTER ON_ONE_CORE FILTER]), with GoogleTest's filters.
# By default every test gets all cores.
function(opjudge_add_tests target prefix)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "ON_ALL_CORES;ON_ONE_CORE" "")
  add_executable(${target} ${given_UNPARSED_ARGUMENTS})
  target_link_libraries(${target} PRIVATE test_support)
  set_target_properties(${target} PROPERTIES CROSSCOMPILING_EMULATOR "${on_given_core}")
  set(common TEST_PREFIX "${prefix}" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  if(given_ON_ONE_CORE)
    gtest_discover_tests(${target} TEST_FILTER "${given_ON_ALL_CORES}" ${common} ${on_all_cores})
    gtest_discover_tests(${target} TEST_FILTER "${given_ON_ONE_CORE}" ${common} ${on_one_core})
  else()
    gtest_discover_tests(${target} ${common} ${on_all_cores})
  endif()
endfunction()

file(GLOB unit_sources CONFIGURE_DEPENDS base/*.cpp harness/*.cpp scoring/*.cpp)
opjudge_add_tests(unit_tests "" ${unit_sources} ON_ALL_CORES -CudaCompiling.* ON_ONE_CORE CudaCompiling.*)
# These need no device, unlike the rest of the referee.
target_sources(unit_tests PRIVATE ../harness/referee/bare_calibration.cpp ../harness/referee/clock_costs.cpp
               ../harness/referee/shrink.cpp ../harness/referee/stopping_rule.cpp ../harness/referee/two_clocks.cpp
               ../harness/referee/usual_rates.cpp)

# Only what has threads of its own is compiled again for ThreadSanitizer, which sees the other libraries' locks too.
set(threaded queue/scheduler/scheduler queue/scheduler/assignment_queue queue/scheduler/device_states queue/scheduler/drift_monitor queue/scheduler/drift_watch queue/scheduler/estimate queue/scheduler/judge_all queue/driver queue/due_queue
             queue/local_workers queue/record_workload)
list(TRANSFORM threaded REPLACE ".+" "../harness/\\0.cpp")
opjudge_add_tests(thread_tests "" threads/driver_test.cpp threads/scheduler_test.cpp ${threaded})
target_compile_options(thread_tests PRIVATE -fsanitize=thread)
# The libraries hold those files too, in objects that others share. The first definition is the one that is taken.
target_link_options(thread_tests PRIVATE -fsanitize=thread LINKER:--allow-multiple-definition)

add_library(failing_close MODULE support/failing_close.cpp)
add_executable(poorer_machine support/poorer_machine.cpp)
target_link_libraries(poorer_machine PRIVATE "${OPJUDGE_SECCOMP}")

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
string(JOIN : need_all_cores */cuda* */hip* */Catalogue.* */AtTheBench.Compare* */AtTheBench.Probe* */House.* Crowd.EveryDevice*
       SharingAGpu.* SecondLooksOnAGpu.* ProblemsOnAGpu.*)
opjudge_add_tests(command_tests "" ${command_sources} ON_ALL_CORES ${need_all_cores} ON_ONE_CORE -${need_all_cores})

add_test(NAME Mutants.ASeededSampleIsRefused
         COMMAND "${on_given_core}" python3 -B "${PROJECT_SOURCE_DIR}/benchmarks/mutation.py" --each 3 --runs 1 --seed 1)
set_tests_properties(Mutants.ASeededSampleIsRefused PROPERTIES ${on_one_core} COST 500
                     ENVIRONMENT "OPJUDGE=$<TARGET_FILE:opjudge>;OPJUDGE_CACHE=${PROJECT_BINARY_DIR}/tests/cache")

add_test(NAME Package.JudgeIsSafeFromThreadsForksAndDeaths COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/package/test_judge.py")
set_tests_properties(Package.JudgeIsSafeFromThreadsForksAndDeaths PROPERTIES TIMEOUT 120 ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/python")

add_test(NAME Package.AClusterOutlivesANodeAndTheGuideHolds
         COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/package/on_loopback.py" "${CMAKE_CURRENT_SOURCE_DIR}/package/test_cluster.py")
set_tests_properties(Package.AClusterOutlivesANodeAndTheGuideHolds PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 COST 400
                     ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/python;OPJUDGE=$<TARGET_FILE:opjudge>;OPJUDGE_CACHE=${PROJECT_BINARY_DIR}/tests/cache;OPJUDGE_CPU_CACHE_SIZE=1Mi")

# Generators and checks are tested on each back end's own device.
file(GLOB operator_sources CONFIGURE_DEPENDS operators/*.cpp)
add_library(operator_tests OBJECT ${operator_sources})
target_link_libraries(operator_tests PRIVATE test_support OpenMP::OpenMP_CXX)
foreach(backend IN LISTS OPJUDGE_BUILT_BACKENDS)
  file(CONFIGURE OUTPUT ${backend}_name.cpp CONTENT "const char* tested_backend() { return \"${backend}\"; }\n")
  opjudge_add_tests(${backend}_operator_tests ${backend}. "$<TARGET_OBJECTS:operator_tests>" ${backend}_name.cpp)
  target_link_libraries(${backend}_operator_tests PRIVATE opjudge_referee ${backend}_primitives)
endforeach()

set(parsers base/csv.cpp base/files.cpp base/quantity.cpp base/sha256.cpp base/text.cpp base/yaml_input.cpp datasets/npy/npy.cpp
            harness/languages/cpp/diagnostics.cpp harness/languages/resources.cpp harness/runner/messages/messages.cpp
            base/moment.cpp base/time_source.cpp service/store/roster.cpp service/store/roster_columns.cpp)
list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/")
add_executable(parsers_fuzz fuzz/parsers_fuzz.cpp ${parsers})
target_link_libraries(parsers_fuzz PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto yaml-cpp::yaml-cpp
                      "${OPJUDGE_UNISTRING}")
target_compile_options(parsers_fuzz PRIVATE -O0 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
target_link_options(parsers_fuzz PRIVATE -fsanitize=address,undefined)
add_test(NAME Parsers.SurviveMutatedInput COMMAND parsers_fuzz)
set_tests_properties(Parsers.SurviveMutatedInput PROPERTIES TIMEOUT 300)

foreach(target test_support unit_tests command_tests)
  target_precompile_headers(${target} REUSE_FROM test_headers)
endforeach()
# Or CMake would give the programs -fPIE, with which the header does not serve.
set_target_properties(unit_tests command_tests PROPERTIES POSITION_INDEPENDENT_CODE OFF)
opjudge_unity_build(unit_tests thread_tests command_tests operator_tests parsers_fuzz)

if(OPJUDGE_HAS_SERVICE)
  add_subdirectory(service)
endif()
