# A display, a window manager, the accessibility bus and GTK. The tests start their own of each.
if [[ $(uname) == Linux && $(id -u) == 0 ]] && ! command -v openbox >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        xvfb openbox dbus-daemon at-spi2-core python3-gi gir1.2-gtk-3.0 fonts-dejavu-core >/dev/null
fi
