# Writes OUTPUT, a C++ file that holds every file under FOLDER.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
set(arrays "")
set(entries "")
foreach(name ${names})
    string(MAKE_C_IDENTIFIER ${name} array)
    file(READ ${FOLDER}/${name} hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
    string(APPEND arrays "static const char ${array}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", ${array}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/embedded_shaders.h\"\n${arrays}"
     "std::span<const gnomon::EmbeddedShader> gnomon::embedded_shaders() {\n"
     "  static const EmbeddedShader all[] = {\n${entries}  };\n  return all;\n}\n")
