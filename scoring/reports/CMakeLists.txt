opjudge_library(reports PUBLIC opjudge_ranking)
opjudge_embed_page(opjudge_reports page_template page/page.html STYLES page/page.css
                   SCRIPTS page/elements.js page/leaderboard.js page/chart.js page/boards.js page/team.js page/page.js)
