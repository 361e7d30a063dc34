foreach(part store intake contest web client)
  add_subdirectory(${part})
endforeach()
