add_library(renderwire_client STATIC
  appearance.c blocks.c cameras.c connection.c destroy.c errors.c exchange.c frames.c geometry.c
  hierarchy.c inbox.c instances.c lod.c nodes.c outbox.c pictures.c platform_posix.c poses.c query.c
  report.c space.c)
set_target_properties(renderwire_client PROPERTIES OUTPUT_NAME renderwire)
target_include_directories(renderwire_client PUBLIC include)
target_link_libraries(renderwire_client PRIVATE renderwire_protocol)

if(RENDERWIRE_IMPORT)
  add_subdirectory(import)
endif()
