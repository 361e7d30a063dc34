opjudge_library(entry PUBLIC opjudge_base)
