add_library(renderwire_client STATIC status.c)
set_target_properties(renderwire_client PROPERTIES OUTPUT_NAME renderwire)
target_include_directories(renderwire_client PUBLIC include)
target_link_libraries(renderwire_client PRIVATE renderwire_protocol)

if(RENDERWIRE_IMPORT)
  add_subdirectory(import)
endif()
