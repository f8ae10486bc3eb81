find_package(nlohmann_json REQUIRED)

gnomon_tests(app gnomon_app nlohmann_json::nlohmann_json)
add_dependencies(app_tests gnomon)
