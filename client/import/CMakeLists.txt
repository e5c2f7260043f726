pkg_check_modules(IMPORT_LIBRARIES REQUIRED IMPORTED_TARGET stb cglm expat)

add_library(renderwire_import STATIC
  dds.c fault.c file_search.c file_stream.c format.c image.c key_table.c mesh_parts.c
  load.c loader.c maps.c material.c model.c model_image.c normals.c polygon.c point_size.c
  prefab.c summary.c text_cursor.c whole_file.c xml.c)
target_include_directories(renderwire_import PUBLIC include)
target_link_libraries(renderwire_import
  PUBLIC renderwire_client
  PRIVATE renderwire_protocol PkgConfig::IMPORT_LIBRARIES)

if(RENDERWIRE_ASSIMP)
  pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
  target_sources(renderwire_import PRIVATE
    assimp_clips.c assimp_collada.c assimp_collada_check.c assimp_collada_tidy.c assimp_material.c
    assimp_mesh.c assimp_nodes.c assimp_reader.c gltf/draco.c)
  target_link_libraries(renderwire_import PRIVATE PkgConfig::ASSIMP)
else()
  target_sources(renderwire_import PRIVATE without_assimp.c)
endif()

foreach(format gltf obj ply stl urdf x)
  add_subdirectory(${format})
endforeach()

renderwire_publish(renderwire_import NAME renderwire-import TARGET import BESIDE renderwire_client
  DESCRIPTION "Reads model and image files for renderwire"
  LIBRARIES ${IMPORT_LIBRARIES_LDFLAGS} ${JANSSON_LDFLAGS} ${ASSIMP_LDFLAGS})
