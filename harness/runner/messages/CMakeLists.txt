opjudge_library(messages PUBLIC opjudge_base)
