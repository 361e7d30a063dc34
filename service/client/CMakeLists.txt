opjudge_library(client PUBLIC opjudge_uploads PRIVATE Poco)
