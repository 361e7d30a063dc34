opjudge_library(uploads PUBLIC opjudge_store PRIVATE LibArchive::LibArchive)
