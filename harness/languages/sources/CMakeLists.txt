opjudge_library(sources PUBLIC opjudge_entry)
