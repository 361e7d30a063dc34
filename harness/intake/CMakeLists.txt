opjudge_library(intake PUBLIC opjudge_queue)
