add_library(renderwire_renderer STATIC
  buffer.c device_choice.c draw_list.c error.c pass.c renderer.c sifting.c uniforms.c variant.c
  null/null.c)
target_link_libraries(renderwire_renderer PUBLIC renderwire_base)

if(WIN32)
  target_sources(renderwire_renderer PRIVATE
    d3d9/buffers.c d3d9/d3d9.c d3d9/decompression.c d3d9/derived.c d3d9/device.c d3d9/inputs.c
    d3d9/lone.c d3d9/pictures.c d3d9/pieces.c d3d9/play.c d3d9/probe.c d3d9/programs.c
    d3d9/record.c d3d9/resources.c d3d9/script.c d3d9/skin.c d3d9/sources.c d3d9/states.c
    d3d9/stock.c d3d9/surfaces.c d3d9/survey.c d3d9/tables.c d3d9/test_switches.c d3d9/textures.c
    d3d9/shaders/allocation.c d3d9/shaders/assembler.c d3d9/shaders/colormap.c
    d3d9/shaders/encoding.c d3d9/shaders/lighting.c d3d9/shaders/marks.c d3d9/shaders/pixel.c
    d3d9/shaders/placing.c d3d9/shaders/posing.c d3d9/shaders/shaders.c d3d9/shaders/shadows.c
    d3d9/shaders/stages.c d3d9/shaders/vertex.c)
  target_link_libraries(renderwire_renderer PRIVATE d3d9 winmm)
  return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
find_program(GLAD glad HINTS /usr/bin REQUIRED)

string(JOIN "," extensions
  GL_ARB_shader_draw_parameters GL_ARB_shader_viewport_layer_array GL_EXT_texture_compression_s3tc
  GL_EXT_texture_filter_anisotropic GL_NV_shader_atomic_int64 GL_NVX_gpu_memory_info)
# pip's PYTHONPATH would hide the system's packages from glad.
add_custom_command(
  OUTPUT glad/src/gl.c glad/include/glad/gl.h
  COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH
          ${GLAD} --quiet --reproducible --api gl:core=4.5 --out-path glad --extensions
          ${extensions} c
  VERBATIM)
add_library(renderwire_glad STATIC glad/src/gl.c)
target_include_directories(renderwire_glad SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/glad/include)
target_compile_options(renderwire_glad PRIVATE -w -O1)

target_sources(renderwire_renderer PRIVATE
  ahead/coverage.c ahead/triangle_culling.c gl/calls.c gl/compute.c gl/context.c gl/draw.c
  gl/feeding.c gl/frame.c gl/gather.c gl/gl.c gl/inputs.c gl/passes.c gl/pictures.c gl/posing.c
  gl/programs.c gl/raster.c gl/resources.c gl/scratch.c gl/shader_source.c gl/shadow_maps.c
  gl/staging.c gl/survey.c gl/targets.c gl/textures.c gl/uniforms.c)
set(shaders
  choose.comp clear.comp colormap.glsl common.glsl corners.glsl count.comp cover.vert facing.glsl
  gather.glsl inputs.glsl large.glsl lighting.glsl list.comp main.frag main.vert marks.geom
  nearest.glsl placing.glsl posing.glsl pulling.glsl rasterise.comp shadows.glsl stages.glsl
  streams.glsl surface.glsl varyings.glsl vertex.glsl)
list(TRANSFORM shaders PREPEND gl/shaders/)
renderwire_embed(renderwire_renderer ${shaders})
target_link_libraries(renderwire_renderer PRIVATE renderwire_glad PkgConfig::EGL)
# Without this a comparison of floats counts as a branch, and its loop is not vectorised.
set_source_files_properties(ahead/coverage.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
