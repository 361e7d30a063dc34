foreach(folder entry ranking record reports)
  add_subdirectory(${folder})
endforeach()
