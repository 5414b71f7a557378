# Debian's own Python is the one that has pcbnew. Without KiCad, the tests that need it skip themselves.
add_test(NAME KicadPlugin COMMAND /usr/bin/python3 -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR} -p *_test.py)
set_tests_properties(KicadPlugin PROPERTIES ENVIRONMENT
                     "GRIDROUTE=$<TARGET_FILE:gridroute>;PYTHONPATH=${PROJECT_SOURCE_DIR}/kicad")
