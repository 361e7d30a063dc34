opjudge_library(organize PUBLIC opjudge_queue)
