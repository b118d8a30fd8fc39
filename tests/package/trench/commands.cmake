# Runs the tool, and checks only what is stable: exit statuses and the values in --json.
cmake_minimum_required(VERSION 3.25)

macro(run expected)
  execute_process(COMMAND "${TOOL}" ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output)
  if(NOT status EQUAL ${expected})
    message(FATAL_ERROR "${ARGN}: exit status ${status}, not ${expected}")
  endif()
endmacro()

function(expect expected)
  string(JSON actual GET "${output}" ${ARGN})
  if(NOT actual EQUAL expected)
    message(FATAL_ERROR "${ARGN} is ${actual}, not ${expected}, in ${output}")
  endif()
endfunction()

run(0 check units scenarios --strict)
run(0 show flagship units)
run(2 show whale units)

# 20 damage and an echo of 10, less 5 of armor, against 150 health.
run(0 matrix units --attackers scout --defenders freighter --json)
expect(6 cells 0 attacks)
expect(10 cells 0 seconds)

run(0 diff units units)
run(1 diff units refit.json --attackers scout --defenders freighter --json)
expect(6 cells 0 old attacks)
expect(8 cells 0 new attacks)

# Both need three attacks, and so sink each other.
run(0 duel scout ghost units --runs 20 --json)
expect(20 draws)

file(REMOVE "${OUTPUT_DIR}/report.html")
run(0 report units scenarios -o "${OUTPUT_DIR}/report.html")
file(READ "${OUTPUT_DIR}/report.html" page)
if(NOT page MATCHES "freighter")
  message(FATAL_ERROR "The report lacks the freighter")
endif()
