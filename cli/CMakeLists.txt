add_executable(opjudge baseline.cpp baseline_report.cpp console.cpp doctor.cpp list.cpp main.cpp new_operator.cpp options.cpp
               run.cpp score.cpp)
target_link_libraries(opjudge PRIVATE opjudge_harness opjudge_host CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS OPJUDGE_VERSION="${PROJECT_VERSION}")
set_target_properties(opjudge PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
opjudge_lump(opjudge)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
