opjudge_library(process PUBLIC opjudge_base)
