include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
find_program(GLAD glad HINTS /usr/bin REQUIRED)

add_custom_command(
  OUTPUT glad/src/gl.c glad/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=4.5 --extensions GL_ARB_shader_draw_parameters
          --out-path glad c
  VERBATIM)
add_library(renderwire_glad STATIC glad/src/gl.c)
target_include_directories(renderwire_glad SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/glad/include)
target_compile_options(renderwire_glad PRIVATE -w -O1)

add_library(renderwire_renderer STATIC
  buffer.c renderer.c
  null/null.c
  gl/calls.c gl/context.c gl/draw.c gl/gl.c gl/pictures.c gl/programs.c gl/resources.c
  gl/staging.c gl/targets.c)
renderwire_embed(renderwire_renderer gl/surface.glsl gl/surface.vert gl/surface.frag)
target_link_libraries(renderwire_renderer PUBLIC renderwire_base PRIVATE renderwire_glad PkgConfig::EGL)
