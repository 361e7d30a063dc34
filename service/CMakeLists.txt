foreach(part store uploads contest web client)
  add_subdirectory(${part})
endforeach()
