set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.html page/page.css page/page.js)
file(READ page/page.css STYLE)
file(READ page/page.js SCRIPT)
file(READ page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page_template.cpp @ONLY
     CONTENT "namespace opjudge {\nextern const char* const page_template = R\"page(@page@)page\";\n}\n")

opjudge_library(reports PUBLIC opjudge_ranking)
target_sources(opjudge_reports PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp")
