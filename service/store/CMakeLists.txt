opjudge_library(store PUBLIC opjudge_organize PRIVATE SQLite::SQLite3 LibArchive::LibArchive)
