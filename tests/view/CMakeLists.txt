add_library(view_test_support STATIC seat.c)
target_link_libraries(view_test_support PUBLIC client_test_support renderwire_view)

foreach(name camera playback scene)
  renderwire_c_test(view_${name} view_test_support)
endforeach()

if(TARGET renderwire_window)
  renderwire_c_test(pace renderwire_window)
endif()
