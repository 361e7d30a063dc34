opjudge_library(schedule PUBLIC opjudge_judge Threads::Threads)
