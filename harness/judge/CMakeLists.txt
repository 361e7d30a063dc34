opjudge_library(judge PUBLIC opjudge_cpp opjudge_python)
target_compile_definitions(opjudge_judge PUBLIC OPJUDGE_VERSION="${PROJECT_VERSION}")
