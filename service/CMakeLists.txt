foreach(part store intake judging web client)
  add_subdirectory(${part})
endforeach()
