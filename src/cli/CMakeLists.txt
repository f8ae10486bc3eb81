find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

gnomon_library(cli PUBLIC gnomon_workflow PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS GNOMON_VERSION="${PROJECT_VERSION}")

add_executable(gnomon ../main.cpp)
target_link_libraries(gnomon PRIVATE gnomon_cli gnomon_viewer)
gnomon_warnings(gnomon)
