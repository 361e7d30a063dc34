set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.html page/page.css page/page.js)
file(READ page/page.css STYLE)
file(READ page/page.js SCRIPT)
file(READ page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page_template.cpp @ONLY
     CONTENT "namespace opjudge {\nextern const char* const page_template = R\"page(@page@)page\";\n}\n")

add_library(opjudge_scoring STATIC charter.cpp comparison.cpp csv_report.cpp entry.cpp html_report.cpp index.cpp leaderboard_document.cpp
            markdown_report.cpp ranking.cpp reports.cpp results_folder.cpp store.cpp table.cpp text_report.cpp
            "${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp")
target_link_libraries(opjudge_scoring PUBLIC opjudge_base PRIVATE opjudge_host)
opjudge_lump(opjudge_scoring)
