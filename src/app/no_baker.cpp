// Lets the program link while the build has no baker.
#include "bake/bake.h"
#if !__has_include("bake/bake.cpp")
namespace gnomon {
struct Bake {};
Path default_cache_folder() {
    return {};
}
Hash bake_key(const BakeInput&) {
    return {};
}
BakeResult bake_lighting(const BakeInput&, const BakeOptions&) {
    return {.bake = std::make_shared<Bake>(), .warnings = {"this build has no baker"}};
}
std::shared_ptr<const BakedLighting> compose(const Bake&, const BakeInput&) {
    return nullptr;
}
}  // namespace gnomon
#endif
