opjudge_library(base PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                PRIVATE OpenSSL::Crypto Threads::Threads yaml-cpp::yaml-cpp "${OPJUDGE_UNISTRING}")
