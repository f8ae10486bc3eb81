#include "viewer/settings/technique_list.h"

#include "core/find_file.h"
#include "settings/technique_file.h"

namespace gnomon::viewer {

std::string menu_name(const Technique& technique) {
    return technique.file.empty() ? technique.name : to_utf8(technique.file.filename());
}

TechniqueList::TechniqueList() {
    for (const Technique& technique : techniques()) all_.emplace_back(technique.name);
}

TechniqueRef& TechniqueList::entry_for(const TechniqueRef& technique) {
    for (TechniqueRef& listed : all_) {
        if (is_same_source(*listed, *technique)) return listed;
    }
    watches_.emplace(technique->file, FileWatch({technique->file}));
    return all_.emplace_back(technique);
}

TechniqueRef TechniqueList::add(const TechniqueRef& technique) {
    return entry_for(technique);
}

TechniqueRef TechniqueList::read(const Path& file) {
    const TechniqueRef technique(read_technique(absolute_path(file)));
    return entry_for(technique) = technique;
}

std::vector<Path> TechniqueList::changed_files() {
    std::vector<Path> files;
    for (auto& [file, watch] : watches_) {
        if (watch.poll()) files.push_back(file);
    }
    return files;
}

}  // namespace gnomon::viewer
