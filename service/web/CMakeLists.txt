opjudge_library(web PUBLIC opjudge_served PRIVATE Poco)

# The page's editor is CodeMirror 5, as Debian's libjs-codemirror or npm's codemirror lays it out.
find_path(OPJUDGE_CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror DOC "The folder of CodeMirror 5")
set(editor_styles "")
set(editor_scripts "")
if(OPJUDGE_CODEMIRROR)
  set(editor_styles "${OPJUDGE_CODEMIRROR}/lib/codemirror.css")
  set(editor_scripts lib/codemirror.js mode/clike/clike.js mode/python/python.js addon/edit/matchbrackets.js)
  list(TRANSFORM editor_scripts PREPEND "${OPJUDGE_CODEMIRROR}/")
else()
  message(STATUS "CodeMirror 5 was not found, so the contest's page has a plain text area as its editor")
endif()

set(shared "${PROJECT_SOURCE_DIR}/scoring/reports/page")
opjudge_embed_page(opjudge_web contest_page_template page/contest.html
                   STYLES ${editor_styles} "${shared}/page.css" page/contest.css
                   SCRIPTS ${editor_scripts} "${shared}/elements.js" page/api.js page/diagnostics.js page/editor.js page/sending.js
                           page/upload.js page/writing.js page/operators.js page/submissions.js page/result.js page/versions.js
                           page/overview.js page/organizer.js page/contest.js)
