add_library(opjudge_base STATIC csv.cpp document.cpp file_lock.cpp files.cpp host_memory.cpp quantity.cpp sha256.cpp shared_word.cpp text.cpp yaml_input.cpp)
target_link_libraries(opjudge_base PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                      PRIVATE opjudge_host OpenSSL::Crypto yaml-cpp::yaml-cpp)
opjudge_lump(opjudge_base)
