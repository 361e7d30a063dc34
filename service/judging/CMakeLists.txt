opjudge_library(judging PUBLIC opjudge_store)
