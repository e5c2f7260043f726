add_library(renderwire_base STATIC array.c hash_set.c id_map.c sort.c)
target_include_directories(renderwire_base PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(renderwire_base PUBLIC m)
