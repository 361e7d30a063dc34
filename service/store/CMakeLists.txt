opjudge_library(store PUBLIC opjudge_intake PRIVATE SQLite::SQLite3 LibArchive::LibArchive)
