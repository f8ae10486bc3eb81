gnomon_tests(cli gnomon_cli nlohmann_json::nlohmann_json)
add_dependencies(cli_tests gnomon)
