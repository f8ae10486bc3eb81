#include "gl/device_choice.h"
#include "core/text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <regex>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#endif

namespace gnomon::gl {
namespace {

/// The PCI vendor numbers of AMD, NVIDIA and Intel. Others make the plain adapters of servers and virtual machines.
constexpr std::array<unsigned, 3> gpu_vendors{0x1002, 0x10DE, 0x8086};

bool is_named_by(const ListedDevice& listed, size_t index, const std::string& wanted) {
    if (wanted == "software") return listed.kind == DeviceKind::software;
    // A short number is an index. A longer one, like 4090, is part of a name.
    const bool is_index = wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
    if (is_index && !wanted.empty()) return wanted == std::to_string(index);
    return folded(listed.device.renderer).find(wanted) != std::string::npos;
}

}  // namespace

DeviceKind kind_from_name(std::string_view renderer) {
    static const std::regex software("llvmpipe|softpipe|swiftshader|basic render|gdi generic");
    static const std::regex discrete(
        R"(nvidia (?!tegra)|geforce|quadro|\bnv[\da-f]{2,3}\b|)"                          // The last is Nouveau's.
        R"(firepro|instinct|radeon(\(tm\))? (rx (?!vega \d\d? graphics)|pro |r9 |vii)|)"  // AMD.
        R"(arc(\(tm\))? (pro )?[ab]\d|\(dg\d|\(bmg)");                                    // Intel.
    const std::string name = folded(renderer);
    if (std::regex_search(name, software)) return DeviceKind::software;
    return std::regex_search(name, discrete) ? DeviceKind::discrete : DeviceKind::integrated;
}

size_t choose_device(std::span<const ListedDevice> devices, std::string_view wanted) {
    const auto rank = [&](size_t index) { return std::pair(devices[index].device.usable, devices[index].kind); };
    std::optional<size_t> best;
    std::string names;
    for (size_t index = 0; index < devices.size(); ++index) {
        names += fmt::format("{}{}: {}", index > 0 ? "; " : "", index, devices[index].device.renderer);
        if (is_named_by(devices[index], index, folded(wanted)) && (!best || rank(index) > rank(*best))) best = index;
    }
    if (devices.empty()) fail_without_opengl(devices);
    if (!best) fail("--device or GNOMON_DEVICE: there is no device \"{}\", only {}", wanted, names);
    if (!devices[*best].device.usable) fail_without_opengl(wanted.empty() ? devices : devices.subspan(*best, 1));
    return *best;
}

void fail_without_opengl(std::span<const ListedDevice> devices) {
    std::string found;
    for (const ListedDevice& listed : devices) {
        found +=
            fmt::format("{}{} has {}", found.empty() ? "" : ", and ", listed.device.renderer, listed.device.version);
    }
    fail("OpenGL 4.5 is needed, but {}; {}", found.empty() ? "no OpenGL driver was found" : found, driver_advice);
}

#ifdef _WIN32

bool machine_has_gpu(const Path& /*pci_folder*/) {
    DISPLAY_DEVICEA adapter{};
    adapter.cb = sizeof(adapter);
    for (DWORD index = 0; EnumDisplayDevicesA(nullptr, index, &adapter, 0) != 0; ++index) {
        for (const unsigned vendor : gpu_vendors) {
            if (std::string_view(adapter.DeviceID).starts_with(fmt::format("PCI\\VEN_{:04X}", vendor))) return true;
        }
    }
    return false;
}

#else

bool machine_has_gpu(const Path& pci_folder) {
    constexpr unsigned display_class = 0x03;  // The top byte of the three in a PCI class code.
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(pci_folder, error)) {
        unsigned class_code = 0;
        unsigned vendor = 0;
        std::ifstream(entry.path() / "class") >> std::hex >> class_code;
        std::ifstream(entry.path() / "vendor") >> std::hex >> vendor;
        if (class_code >> 16 == display_class && std::ranges::count(gpu_vendors, vendor) > 0) return true;
    }
    return false;
}

#endif

}  // namespace gnomon::gl
