# shellcheck shell=bash disable=SC2034,SC2154
# What the scripts for other systems share. Source setup.sh first.

# Where the other systems' roots, libraries and pictures are kept between runs.
systems=$(realpath --canonicalize-missing "${GNOMON_SYSTEMS:-$build/systems}")
small_scene=tests/data/cases/sheet.toml
windows_zip=$build/gnomon-windows-x64.zip

# draw_visibility SYSTEM SCENE COMMAND...
# Bakes and renders SCENE with the gnomon that COMMAND starts, into $systems/pictures/SYSTEM/NAME.png.
# The bake is small, since a software renderer may be doing the work; GNOMON_PICTURE_OPTIONS replaces these settings.
draw_visibility() {
    local folder=$systems/pictures/$1 scene=$2 name options
    shift 2
    name=$(basename "${scene%.*}")
    read -ra options <<<"${GNOMON_PICTURE_OPTIONS:---size 480x270 --set bake.max_texels=200000 --set bake.samples=4}"
    mkdir -p "$folder"
    rm -f "$folder/$name.png"
    "$@" render "$scene" --view visibility "${options[@]}" -o "$folder/$name.png" >&2
    say "drew $folder/$name.png"
}
