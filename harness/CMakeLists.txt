# What all three programs share.
add_library(opjudge_process STATIC layout.cpp process/capture.cpp process/child.cpp referee/protocol.cpp
            process/device_lock.cpp process/rendezvous.cpp process/work_folder.cpp ../datasets/npy.cpp confine/landlock.cpp confine/launcher.cpp confine/layers.cpp
            confine/namespaces.cpp confine/policy.cpp confine/system_calls.cpp confine/scratch_usage.cpp confine/supervisor.cpp)
target_link_libraries(opjudge_process PUBLIC opjudge_base PRIVATE opjudge_host "${OPJUDGE_SECCOMP}")

add_executable(confine confine/main.cpp)
target_link_libraries(confine PRIVATE opjudge_process opjudge_host)
set_target_properties(confine PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/opjudge")

# opjudge's own side, which links no GPU library.
add_library(opjudge_harness STATIC
  batch/judge.cpp batch/parallel.cpp batch/referee_link.cpp batch/reference_times.cpp batch/score_tree.cpp
  batch/agenda.cpp batch/drift_watch.cpp batch/final.cpp batch/gate.cpp batch/git.cpp batch/scheduler.cpp
  batch/self_test.cpp batch/slurm.cpp bench/case_filter.cpp bench/counters.cpp bench/rocprof.cpp bench/sanitizers.cpp compile/cache.cpp
  compat/performance_file.cpp compile/resources.cpp compile/forbidden.cpp
  compile/diagnostics.cpp compile/object_cache.cpp compile/operator_parts.cpp compile/sources.cpp
  compile/submission.cpp compile/toolchain.cpp
  contest/cases.cpp contest/contest.cpp contest/operator.cpp contest/tree.cpp)
target_link_libraries(opjudge_harness PUBLIC opjudge_process opjudge_scoring Threads::Threads PRIVATE opjudge_host)
target_compile_definitions(opjudge_harness PUBLIC OPJUDGE_VERSION="${PROJECT_VERSION}" PRIVATE
  OPJUDGE_BUILT_WITH_NVCC="${CMAKE_CUDA_COMPILER}" OPJUDGE_BUILT_WITH_HIPCC="${OPJUDGE_HIPCC}"
  OPJUDGE_ROCBLAS="${OPJUDGE_ROCBLAS}" OPJUDGE_OPENBLAS="${OPJUDGE_OPENBLAS}"
  OPJUDGE_THRUST_FOLDER="${OPJUDGE_THRUST_FOLDER}")

# The runner and the referee are compiled once, and linked with each back end.
add_library(opjudge_runner STATIC runner/loaded_object.cpp runner/messages.cpp runner/stack.cpp)
target_link_libraries(opjudge_runner PUBLIC opjudge_process ${CMAKE_DL_LIBS} PRIVATE opjudge_host)
add_library(runner_main OBJECT runner/main.cpp)
target_link_libraries(runner_main PRIVATE opjudge_runner opjudge_host)

add_library(opjudge_referee STATIC
  referee/baseline.cpp referee/cache_evictor.cpp referee/cross_check.cpp referee/direct_caller.cpp referee/duel.cpp
  referee/dump.cpp referee/probe.cpp referee/profile.cpp referee/floor.cpp
  referee/frozen_runner.cpp referee/plugin.cpp referee/runner_process.cpp referee/two_clocks.cpp
  referee/sampler.cpp referee/stopping_rule.cpp referee/sweep.cpp referee/usage_watch.cpp)
target_link_libraries(opjudge_referee PUBLIC opjudge_runner opjudge_scoring PRIVATE opjudge_host OpenMP::OpenMP_CXX)
add_library(referee_main OBJECT referee/main.cpp)
target_link_libraries(referee_main PRIVATE opjudge_referee opjudge_host OpenMP::OpenMP_CXX)

opjudge_lump(opjudge_harness opjudge_process opjudge_referee)
# These two are tested with no device.
set_source_files_properties(referee/stopping_rule.cpp referee/two_clocks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

include("${PROJECT_SOURCE_DIR}/cmake/Backend.cmake")
foreach(backend IN LISTS OPJUDGE_BACKENDS)
  add_subdirectory(backends/${backend})
endforeach()
