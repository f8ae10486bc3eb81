#include <array>

#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "gl/headless_context.h"

namespace gnomon {

Exit run_devices(const Options& options) {
    constexpr std::array kinds{"software", "integrated", "discrete"};
    const std::vector<gl::ListedDevice> devices = gl::list_devices();
    const size_t chosen = gl::choose_device(devices, options.device.device);
    Json list = Json::array();
    std::string text;
    for (size_t index = 0; index < devices.size(); ++index) {
        const gl::Device& device = devices[index].device;
        const char* kind = kinds.at(static_cast<size_t>(devices[index].kind));
        list.push_back({{"name", device.renderer},
                        {"version", device.version},
                        {"software", device.software},
                        {"kind", kind},
                        {"usable", device.usable},
                        {"chosen", index == chosen},
                        {"max_texture_size", device.max_texture_size},
                        {"max_array_layers", device.max_array_layers},
                        {"max_samples", device.sample_counts.back()},
                        {"max_anisotropy", device.max_anisotropy}});
        text += fmt::format("{} {}  {} ({})\n     OpenGL {}\n", index == chosen ? '*' : ' ', index, device.renderer,
                            kind, device.version);
        text += device.usable ? fmt::format("     up to {} texels a side, {} layers, {} samples, anisotropy {}\n",
                                            device.max_texture_size, device.max_array_layers,
                                            device.sample_counts.back(), device.max_anisotropy)
                              : "     not usable: OpenGL 4.5 is needed\n";
    }
    print_result(options, {{"devices", list}},
                 text + "\n* would draw. Choose another with --device or GNOMON_DEVICE.\n");
    return Exit::done;
}

}  // namespace gnomon
