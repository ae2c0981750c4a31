# The programs that the media tools run, and a real qBittorrent.
if [ "$(uname)" = Linux ] && [ "$(id -u)" = 0 ] && ! command -v ffmpeg mkvmerge exiftool qbittorrent-nox | grep -c . | grep -qx 4; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        ffmpeg mkvtoolnix libimage-exiftool-perl qbittorrent-nox >/dev/null
fi
