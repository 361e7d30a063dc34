opjudge_library(ranking PUBLIC opjudge_entry)
