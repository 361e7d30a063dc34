opjudge_library(npy PUBLIC opjudge_base)
