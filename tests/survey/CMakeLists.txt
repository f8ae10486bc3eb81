# The test of scripts/survey-models, with the Python that the script names: the system's own, which has its packages.
set(python /usr/bin/python3)
execute_process(COMMAND ${python} -c "import numpy, scipy, PIL" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
if(status EQUAL 0)
    add_test(NAME survey.models COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/survey_test.py)
    set_tests_properties(survey.models PROPERTIES TIMEOUT 600 ENVIRONMENT GNOMON=$<TARGET_FILE:gnomon>)
else()
    message(NOTICE "The survey's test is left out: it needs ${python} with NumPy, SciPy and Pillow")
endif()
