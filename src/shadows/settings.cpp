#include "gnomon/shadows/settings.h"

#include <sstream>

#include "gnomon/shadows/fit.h"

namespace gnomon::shadows {
namespace {

void check_range(const char* name, double value, double least, double most) {
    if (value >= least && value <= most) return;
    std::ostringstream message;
    message << name << ": must be from " << least << " to " << most << ", not " << value;
    throw Error(message.str());
}

}  // namespace

void check(const Settings& settings) {
    check_range("resolution", settings.resolution, 16, 8192);
    check_range("samples", settings.samples, 1, 64);
    check_range("cascades", settings.cascades, 1, max_cascades);
    check_range("max_distance", settings.max_distance, 1e-30, 1e30);
    check_range("fade", settings.fade, 0, 1);
    check_range("depth_bias", settings.depth_bias, -1000, 1000);
    check_range("normal_bias", settings.normal_bias, -1000, 1000);
    check_range("moment_bias", settings.moment_bias, 0, 1);
    check_range("bleed", settings.bleed, 0, 0.99);
    check_range("blur", settings.blur, 1, 31);
    check_range("split", settings.split, 0, 1);
    check_range("cascade_blend", settings.cascade_blend, 0, 1);
    if (settings.blur % 2 == 0) throw Error("blur: must be odd");
}

}  // namespace gnomon::shadows
