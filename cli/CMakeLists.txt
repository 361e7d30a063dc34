add_executable(opjudge baseline.cpp baseline_report.cpp board.cpp check.cpp console.cpp doctor.cpp list.cpp main.cpp new_operator.cpp options.cpp
               replay.cpp run.cpp single.cpp score.cpp)
target_link_libraries(opjudge PRIVATE opjudge_harness opjudge_host CLI11::CLI11)
set_target_properties(opjudge PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
opjudge_lump(opjudge)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
