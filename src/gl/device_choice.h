// Which of the machine's devices should draw. Nothing here calls OpenGL.
#pragma once

#include <span>

#include "core/files.h"
#include "gl/device.h"

namespace gnomon::gl {

/// From the least preferred to the most.
enum class DeviceKind { software, integrated, discrete };

struct ListedDevice {
    Device device;
    DeviceKind kind = DeviceKind::software;
    std::string pci_address;  // Like "0000:01:00.0"; empty where it is not known.
};

#ifdef _WIN32
inline constexpr std::string_view driver_advice = "install the current driver from the GPU's maker";
#else
inline constexpr std::string_view driver_advice =
    "install NVIDIA's driver, or a current Mesa (on Debian: libegl-mesa0, libglx-mesa0 and libgl1-mesa-dri), "
    "and check that you may open /dev/dri";
#endif

/// A guess from GL_RENDERER, for drivers that do not say what kind of device they run.
DeviceKind kind_from_name(std::string_view renderer);

/// The index of the device that `wanted` names (see DeviceOptions), or of the best one if it is empty. Throws if there
/// is no such device, or if it lacks OpenGL 4.5.
size_t choose_device(std::span<const ListedDevice> devices, std::string_view wanted);

/// Says what was found and what to install.
[[noreturn]] void fail_without_opengl(std::span<const ListedDevice> devices);

/// Whether a display adapter by AMD, Intel or NVIDIA is plugged in, with or without a working driver. Linux lists
/// them in `pci_folder`.
bool machine_has_gpu(const Path& pci_folder = "/sys/bus/pci/devices");

}  // namespace gnomon::gl
