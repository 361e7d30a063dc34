add_library(opjudge_scoring STATIC entry.cpp leaderboard_document.cpp ranking.cpp store.cpp table.cpp text_report.cpp)
target_link_libraries(opjudge_scoring PUBLIC opjudge_base PRIVATE opjudge_host)
opjudge_lump(opjudge_scoring)
