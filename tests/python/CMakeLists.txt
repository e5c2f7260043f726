set(python_environment ${test_environment} PYTHONPATH=${PROJECT_BINARY_DIR}/python)

add_test(NAME python COMMAND ${RENDERWIRE_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
# This passes if every picture and answer is right. It asserts nothing about time.
add_test(NAME bench_python COMMAND ${RENDERWIRE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/benchmark.py
  --seconds 0.01 --rounds 1 bodies:100 camera:100)
set_tests_properties(python bench_python PROPERTIES ENVIRONMENT "${python_environment}" TIMEOUT 1800)
# Its pip builds take long, so it starts first and does not end up running alone.
set_tests_properties(python PROPERTIES COST 100)
