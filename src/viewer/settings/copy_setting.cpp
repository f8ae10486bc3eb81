#include "viewer/settings/copy_setting.h"

#include "settings/techniques.h"

namespace gnomon::viewer {
namespace {

struct CopyField {
    const Field& from;

    template <typename Value>
    void operator()(Value* to) const {
        *to = *std::get<Value*>(from);
    }
    void operator()(const OptionalNumber& to) const { *to.value = *std::get<OptionalNumber>(from).value; }
    void operator()(const Choice& to) const { to.set(std::get<Choice>(from).get()); }
    void operator()(const TechniqueField& to) const {
        set_technique(*to.shadow, std::get<TechniqueField>(from).shadow->technique);
    }
};

}  // namespace

void copy_setting(const Setting& from, const Setting& to) {
    std::visit(CopyField{from.field}, to.field);
    if (to.is_named != nullptr) *to.is_named = *from.is_named;
}

}  // namespace gnomon::viewer
