opjudge_library(served PUBLIC opjudge_uploads)
