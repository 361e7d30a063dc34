# Language, warnings and the layout of the build tree, which is that of an install.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # for a toolkit outside the loader's own folders

# Without the property, CMake pads the built file's library path with empty entries. The loader takes those for the
# current folder, which may hold a team's files.
function(opjudge_install target destination)
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} DESTINATION ${destination})
endfunction()

find_program(OPJUDGE_CCACHE ccache)
if(OPJUDGE_CCACHE)
  # With a base folder, one checkout's objects serve another.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}"
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime "${OPJUDGE_CCACHE}")
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
add_link_options(LINKER:--as-needed)

# Records are built with designated initializers that leave the other members at their defaults.
set(warnings -Wall -Wextra -Wconversion -Wno-missing-field-initializers)
if(OPJUDGE_WERROR)
  list(APPEND warnings -Werror)
endif()
# GCC 13 suspects every reference that a function returns if one of its arguments is a temporary.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>")
endif()
# From version 19, clang blames callers of std::stable_sort for a deprecated function that libstdc++ uses inside it.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-deprecated-declarations>")
endif()
# GCC collects its garbage so often that this saves a fifth of its time.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=500000;-fpch-preprocess>")
list(JOIN warnings "," host_warnings)
add_library(opjudge_warnings INTERFACE)
target_compile_options(opjudge_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_warnings}>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${OPJUDGE_WERROR}>>:--Werror=all-warnings>")

# Code that is not on any timed path compiles much sooner with less optimization.
add_library(opjudge_host INTERFACE)
target_compile_options(opjudge_host INTERFACE "$<$<CONFIG:Release>:-O1>")
target_link_libraries(opjudge_host INTERFACE opjudge_warnings)

# opjudge_precompile(NAME LINKS target... HEADERS header...) makes a precompiled header of other projects' headers. It serves
# the targets that are compiled with the flags of those LINKS.
function(opjudge_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "LINKS;HEADERS")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${name}.cpp" CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/generated/${name}.cpp")
  target_link_libraries(${name} PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${given_LINKS})
  set(headers algorithm array atomic chrono cmath condition_variable deque filesystem functional list map memory mutex optional ranges
              set span sstream string thread tuple variant vector fmt/format.h fmt/ranges.h nlohmann/json.hpp ${given_HEADERS})
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  target_precompile_headers(${name} PRIVATE ${headers})
endfunction()

# Makes the calling folder's sources, but for a main.cpp, one library: opjudge_library(NAME [PUBLIC ...] [PRIVATE ...]).
# The others are what it links, and so all that it may include, which a test checks.
function(opjudge_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(opjudge_${name} STATIC ${sources})
  target_link_libraries(opjudge_${name} PRIVATE opjudge_host ${ARGN})
  target_precompile_headers(opjudge_${name} REUSE_FROM host_headers)
  opjudge_unity_build(opjudge_${name})
endfunction()

# Most of a small file's compile time goes to the standard library's templates, so several files are compiled as one, unless
# CMAKE_UNITY_BUILD says otherwise. Every source compiles both ways.
function(opjudge_unity_build)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  endif()
endfunction()

# Adds a page to a target as the string `variable`, with its styles in place of @STYLE@ and its scripts in that of @SCRIPT@.
function(opjudge_embed_page target variable html)
  cmake_parse_arguments(PARSE_ARGV 3 page "" "" "STYLES;SCRIPTS")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${html} ${page_STYLES} ${page_SCRIPTS})
  foreach(slot STYLE SCRIPT)
    set(${slot} "")
    foreach(file IN LISTS page_${slot}S)
      file(READ ${file} text)
      string(APPEND ${slot} "${text}")
    endforeach()
  endforeach()
  file(READ ${html} page)
  string(CONFIGURE "${page}" page @ONLY)
  file(CONFIGURE OUTPUT ${variable}.cpp @ONLY
       CONTENT "namespace opjudge {\nextern const char* const @variable@ = R\"page(@page@)page\";\n}\n")
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${variable}.cpp")
endfunction()
