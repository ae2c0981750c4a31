# A real reverse proxy, which stands in for a tunnel.
if [ "$(uname)" = Linux ] && [ "$(id -u)" = 0 ] && ! command -v nginx >/dev/null; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y nginx-light >/dev/null
fi
