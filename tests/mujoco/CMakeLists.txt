# scripts/test installs this Python. Any other skips the tests unless it has MuJoCo.
set(python ${PROJECT_SOURCE_DIR}/build/conda/bin/python)
if(NOT EXISTS ${python})
  set(python ${RENDERWIRE_PYTHON})
endif()

add_test(NAME mujoco COMMAND ${python} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(mujoco PROPERTIES
  ENVIRONMENT "${test_environment};PYTHONPATH=${PROJECT_BINARY_DIR}/python;MUJOCO_GL=egl"
  SKIP_REGULAR_EXPRESSION "MuJoCo is not installed" TIMEOUT 600)
