# shellcheck shell=bash disable=SC2154
# Cross-builds Gnomon's libraries for Windows, as static libraries. Source setup.sh and systems.sh first.
# The sources are the upstream archives of Debian 13's source packages, which apt checks against Debian's signature.

windows_libraries=$systems/windows
windows_suite=trixie
windows_options=(--toolchain "$root/cmake/mingw-w64.cmake" -DZLIB_USE_STATIC_LIBS=ON
    "-DCMAKE_FIND_ROOT_PATH=$windows_libraries/prefix;/usr/x86_64-w64-mingw32")

windows_apt() {
    suite_apt $windows_suite "$windows_libraries/apt" "$@"
}

# cross_build CMAKE_OPTION...: builds and installs the sources in the current folder.
cross_build() {
    cmake -S source -B build -G Ninja --log-level=ERROR -Wno-dev -Wno-deprecated --no-warn-unused-cli \
        "${windows_options[@]}" -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
        "-DCMAKE_INSTALL_PREFIX=$windows_libraries/prefix" "$@" >&2
    compile build install
}

cross_build_tbb() {
    sed -i 's/-fstack-clash-protection//' source/cmake/compilers/GNU.cmake # It crashes MinGW's GCC 12 (GCC bug 90458).
    cross_build -DTBB_{TEST,STRICT,ENABLE_IPO}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
}

cross_build_embree() {
    # Embree tells MinGW from MSVC by a variable that CMake sets for GCC only since 3.26.
    sed -i 's/CMAKE_CXX_COMPILER_FRONTEND_VARIANT/CMAKE_CXX_COMPILER_ID/' source/CMakeLists.txt
    touch source/readme.pdf # Embree installs this, and Debian leaves it out.
    # SSE2 only: GCC does not align the stack for AVX on Windows (GCC bug 54412). Gnomon traces only triangles.
    cross_build -DEMBREE_STATIC_LIB=ON -DEMBREE_MAX_ISA=SSE2 -DEMBREE_{TUTORIALS,ZIP_MODE}=OFF \
        -DEMBREE_GEOMETRY_{QUAD,CURVE,SUBDIVISION,USER,INSTANCE_ARRAY,GRID,POINT}=OFF
}

cross_build_assimp() {
    # Debian leaves these out of Assimp's archive, since it packages them apart.
    mkdir -p source/contrib/{stb,utf8cpp}
    cp -rT ../pugixml/source source/contrib/pugixml
    echo '#define PUGIXML_HEADER_ONLY' >>source/contrib/pugixml/src/pugiconfig.hpp
    cp -rT ../minizip/source/contrib/minizip source/contrib/unzip
    cp -rT "$windows_libraries/prefix/include/utf8cpp" source/contrib/utf8cpp/source
    cp "$windows_libraries/prefix/include/stb/stb_image.h" source/contrib/stb/
    cross_build -DASSIMP_BUILD_{FBX,COLLADA,PLY,STL}_IMPORTER=ON -DASSIMP_NO_EXPORT=ON -DASSIMP_WARNINGS_AS_ERRORS=OFF \
        -DASSIMP_BUILD_{ALL_IMPORTERS_BY_DEFAULT,TESTS,ZLIB,USE_CCACHE}=OFF -DASSIMP_BUILD_MINIZIP=ON \
        -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O1 -DNDEBUG'
}

copy_headers() {
    cp -r "$@" "$windows_libraries/prefix/include/"
}

# windows_library NAME SOURCE_PACKAGE LICENCE_FILE COMMAND...
# Unless NAME is installed, unpacks it into "source" in a folder of its own and runs COMMAND there.
windows_library() (
    local name=$1 package=$2 licence=$3
    shift 3
    [[ ! -f $windows_libraries/prefix/licences/$name.txt ]] || return 0
    say "building $name for Windows"
    mkdir -p "$windows_libraries/$name/source"
    cd "$windows_libraries/$name" || return
    windows_apt source --download-only --tar-only "$package"
    tar --extract --skip-old-files --strip-components=1 --directory source --file ./*.orig.tar.?z
    "$@"
    cp "source/$licence" "$windows_libraries/prefix/licences/$name.txt"
)

# header_package NAME PACKAGE: takes a header-only library from its Debian package, whose headers suit any system.
header_package() (
    [[ ! -f $windows_libraries/prefix/licences/$1.txt ]] || return 0
    mkdir -p "$windows_libraries/$1"
    cd "$windows_libraries/$1" || return
    windows_apt download "$2"
    dpkg-deb --extract ./*.deb files
    copy_headers files/usr/include/*
    cp "files/usr/share/doc/$2/copyright" "$windows_libraries/prefix/licences/$1.txt"
)

build_windows_libraries() {
    mkdir -p "$windows_libraries"/prefix/{include,licences}
    windows_apt update
    header_package glm libglm-dev
    header_package CLI11 libcli11-dev
    header_package nlohmann-json nlohmann-json3-dev
    header_package toml++ libtomlplusplus-dev
    header_package xxHash libxxhash-dev
    header_package stb libstb-dev
    header_package tinyobjloader libtinyobjloader-dev
    windows_library utf8proc utf8proc LICENSE.md cross_build
    windows_library imgui imgui LICENSE.txt cp -rT source "$windows_libraries/prefix/include/imgui"
    windows_library fmt fmtlib LICENSE.rst cross_build -DFMT_TEST=OFF -DFMT_DOC=OFF
    windows_library meshoptimizer meshoptimizer LICENSE.md cross_build
    windows_library libwebp libwebp COPYING cross_build -DWEBP_USE_THREAD=OFF \
        -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,LIBWEBPMUX,WEBPMUX,EXTRAS}=OFF
    windows_library GLFW glfw3 LICENSE.md cross_build -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF
    windows_library oneTBB onetbb LICENSE.txt cross_build_tbb
    windows_library Embree embree LICENSE.txt cross_build_embree
    windows_library Imath imath LICENSE.md cross_build
    # Little of Gnomon's time goes to these, so they are optimised less, which builds faster.
    header_package utfcpp libutfcpp-dev
    windows_library pugixml pugixml LICENSE.md true
    windows_library minizip zlib LICENSE true
    windows_library Assimp assimp LICENSE cross_build_assimp
    windows_library Draco draco LICENSE cross_build -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG'
    windows_library OpenEXR openexr LICENSE.md cross_build -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF \
        -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O1 -DNDEBUG'
}
