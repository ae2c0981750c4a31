# A real browser, for the browser tools and the console.
if ! command -v chromium >/dev/null && ! command -v google-chrome >/dev/null &&
    [[ $(uname) == Linux && $(id -u) == 0 ]]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends chromium >/dev/null
fi
