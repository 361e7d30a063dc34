opjudge_library(intake PUBLIC opjudge_store PRIVATE LibArchive::LibArchive)
