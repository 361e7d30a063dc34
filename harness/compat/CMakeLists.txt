opjudge_library(compat PUBLIC opjudge_entry)
