opjudge_library(python PUBLIC opjudge_cpp opjudge_supervise PRIVATE ${CMAKE_DL_LIBS})
