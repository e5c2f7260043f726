find_package(Threads REQUIRED)
pkg_check_modules(FLOOR_GL REQUIRED IMPORTED_TARGET egl opengl)

add_executable(renderwire-bench
  bench.c floor_gl.c floor_socket.c frames.c grid.c grid_client.c main.c measure.c poses.c start.c
  verify.c workloads.c)
target_link_libraries(renderwire-bench PRIVATE
  renderwire_base renderwire_client renderwire_test_support PkgConfig::FLOOR_GL Threads::Threads)

# These pass if every picture is right. They assert nothing about time.
add_test(NAME bench_tcp COMMAND renderwire-bench --seconds 0.01
  bodies:1000 bodies-each:1000 swarm:10000 camera:1000 flood:50 start:10)
add_test(NAME bench_unix COMMAND renderwire-bench --seconds 0.01 --unix swarm:100 camera:1)
set_tests_properties(bench_tcp bench_unix PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 300)
