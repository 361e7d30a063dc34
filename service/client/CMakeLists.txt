opjudge_library(client PUBLIC opjudge_intake PRIVATE Poco)
