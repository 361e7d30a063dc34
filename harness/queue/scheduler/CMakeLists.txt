opjudge_library(scheduler PUBLIC opjudge_judge Threads::Threads)
