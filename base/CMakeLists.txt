find_package(Threads REQUIRED)

add_library(renderwire_base STATIC
  array.c hash_set.c id_map.c parallel.c sort.c utf8.c workers_${PLATFORM}.c)
target_include_directories(renderwire_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(renderwire_base PUBLIC m Threads::Threads)

if(NOT RENDERWIRE_SERVER)
  return()
endif()

# Apart, so that the client library does not carry the font.
pkg_check_modules(TRUETYPE REQUIRED IMPORTED_TARGET GLOBAL stb)
find_file(RENDERWIRE_FONT DejaVuSans.ttf REQUIRED
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu NO_CMAKE_FIND_ROOT_PATH
  DOC "The TrueType font of text labels and the window, which is built into the server")
add_library(renderwire_typeface STATIC font_file.c typeface.c)
target_link_libraries(renderwire_typeface PUBLIC renderwire_base PkgConfig::TRUETYPE)
set_source_files_properties(font_file.c PROPERTIES
  COMPILE_DEFINITIONS FONT_PATH="${RENDERWIRE_FONT}" OBJECT_DEPENDS ${RENDERWIRE_FONT})
