#include "gl/device_choice.h"

#include <gmock/gmock.h>

#include "support/folders.h"

namespace gnomon::gl {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

ListedDevice listed(const std::string& name, bool usable = true) {
    return {{.renderer = name, .version = usable ? "4.6" : "3.3", .usable = usable}, kind_from_name(name)};
}

TEST(DeviceKinds, FollowFromTheDriversNames) {
    for (const char* name : {"NVIDIA GeForce RTX 4070 Laptop GPU/PCIe/SSE2", "NVIDIA H100 80GB HBM3/PCIe/SSE2", "NV134",
                             "AMD Radeon RX 6800 XT (radeonsi, navi21, LLVM 15.0.6)", "Radeon RX 580 Series",
                             "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)", "Intel(R) Arc(TM) B580 Graphics"}) {
        EXPECT_EQ(kind_from_name(name), DeviceKind::discrete) << name;
    }
    for (const char* name : {"Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "AMD Radeon Graphics (radeonsi, renoir)",
                             "AMD Radeon(TM) RX Vega 10 Graphics", "AMD Radeon 780M",
                             "Mesa Intel(R) Arc(tm) Graphics (MTL)", "NVIDIA Tegra Orin (nvgpu)/integrated"}) {
        EXPECT_EQ(kind_from_name(name), DeviceKind::integrated) << name;
    }
    for (const char* name :
         {"llvmpipe (LLVM 15.0.6, 256 bits)", "zink Vulkan 1.4(llvmpipe (LLVM 22))", "GDI Generic"}) {
        EXPECT_EQ(kind_from_name(name), DeviceKind::software) << name;
    }
}

TEST(DeviceChoice, PrefersADiscreteGpuThatWorks) {
    std::vector devices{listed("llvmpipe"), listed("Intel(R) UHD Graphics"), listed("GeForce RTX 4090")};
    EXPECT_EQ(choose_device(devices, ""), 2);
    devices[2].device.usable = false;
    EXPECT_EQ(choose_device(devices, ""), 1);
    devices[1].device.usable = false;
    EXPECT_EQ(choose_device(devices, ""), 0);
}

TEST(DeviceChoice, TakesAnIndexAWordOrSoftware) {
    const std::vector devices{listed("GeForce RTX 4090"), listed("Intel(R) UHD Graphics"), listed("llvmpipe")};
    EXPECT_EQ(choose_device(devices, "1"), 1);
    EXPECT_EQ(choose_device(devices, "INTEL"), 1);
    EXPECT_EQ(choose_device(devices, "4090"), 0);
    EXPECT_EQ(choose_device(devices, "software"), 2);
    for (const char* wanted : {"3", "radeon"}) {
        EXPECT_THAT([&] { choose_device(devices, wanted); }, ThrowsMessage<Error>(HasSubstr("2: llvmpipe")));
    }
}

TEST(DeviceChoice, SaysWhatWasFoundAndWhatToInstall) {
    const std::vector devices{listed("Intel HD 3000", false), listed("GeForce 210", false)};
    EXPECT_THAT(
        [&] { choose_device(devices, ""); },
        ThrowsMessage<Error>(AllOf(HasSubstr("HD 3000 has 3.3"), HasSubstr("210 has 3.3"), HasSubstr("install"))));
    EXPECT_THAT([] { choose_device({}, ""); }, ThrowsMessage<Error>(HasSubstr("no OpenGL driver")));
}

TEST(MachineHasGpu, CountsOnlyDisplayAdaptersOfGpuMakers) {
    const test::TempFolder folder;
    const auto plug_in = [&](const std::string& address, const char* class_code, const char* vendor) {
        folder.write(address + "/class", class_code);
        folder.write(address + "/vendor", vendor);
        return machine_has_gpu(folder.path());
    };
    EXPECT_FALSE(plug_in("network", "0x020000\n", "0x8086\n"));
    EXPECT_FALSE(plug_in("server", "0x030000\n", "0x1a03\n"));
    EXPECT_TRUE(plug_in("gpu", "0x030200\n", "0x10de\n"));
}

}  // namespace
}  // namespace gnomon::gl
