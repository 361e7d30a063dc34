opjudge_library(inspect PUBLIC opjudge_intake)
