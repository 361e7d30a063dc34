opjudge_library(served PUBLIC opjudge_intake)
