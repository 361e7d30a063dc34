opjudge_library(web PUBLIC opjudge_served PRIVATE Poco)
set(shared "${PROJECT_SOURCE_DIR}/scoring/reports/page")
opjudge_embed_page(opjudge_web contest_page_template page/contest.html
                   STYLES "${shared}/page.css" page/contest.css
                   SCRIPTS "${shared}/elements.js" page/submissions.js page/overview.js page/contest.js)
