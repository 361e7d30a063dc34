opjudge_library(record PUBLIC opjudge_ranking)
