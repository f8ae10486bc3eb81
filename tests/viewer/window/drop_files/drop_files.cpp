// Drops files on the window at a place on the screen, as a file manager does: drop_files X Y FILE...
// It speaks version 5 of the XDND protocol. The paths are absolute, and need no escaping in a URI.
#include <X11/Xlib.h>

#include <algorithm>
#include <array>
#include <string>

int main(int count, char** arguments) {
    Display* display = count > 3 ? XOpenDisplay(nullptr) : nullptr;
    if (display == nullptr) return 1;
    const int x = std::stoi(arguments[1]);
    const int y = std::stoi(arguments[2]);
    std::string uris;
    for (int index = 3; index < count; ++index) uris += std::string("file://") + arguments[index] + "\r\n";

    const Window root = DefaultRootWindow(display);
    Window target = 0;
    int unused = 0;
    XTranslateCoordinates(display, root, root, x, y, &unused, &unused, &target);
    if (target == 0) return 1;
    const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
    const Window source = XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    const auto send = [&](const char* type, const std::array<long, 4>& words) {
        XEvent event{.xclient = {.type = ClientMessage, .window = target, .message_type = atom(type), .format = 32}};
        event.xclient.data.l[0] = static_cast<long>(source);
        std::ranges::copy(words, &event.xclient.data.l[1]);
        XSendEvent(display, target, False, NoEventMask, &event);
    };
    send("XdndEnter", {5L << 24, static_cast<long>(atom("text/uri-list"))});
    send("XdndPosition", {0, (x << 16) | y, CurrentTime, static_cast<long>(atom("XdndActionCopy"))});
    send("XdndDrop", {});

    for (XEvent event{}; event.type != ClientMessage || event.xclient.message_type != atom("XdndFinished");) {
        XNextEvent(display, &event);
        if (event.type != SelectionRequest) continue;
        const XSelectionRequestEvent& request = event.xselectionrequest;
        XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                        reinterpret_cast<const unsigned char*>(uris.data()), static_cast<int>(uris.size()));
        XEvent answer{.xselection = {.type = SelectionNotify,
                                     .requestor = request.requestor,
                                     .selection = request.selection,
                                     .target = request.target,
                                     .property = request.property,
                                     .time = request.time}};
        XSendEvent(display, request.requestor, False, NoEventMask, &answer);
    }
    XCloseDisplay(display);
    return 0;
}
