"""The tools for pictures, sound and video, and for the services that fetch them."""

from toolcrib.tools.media.convert import media_convert
from toolcrib.tools.media.download import video_download
from toolcrib.tools.media.images import image_convert, image_info
from toolcrib.tools.media.matroska import mkv_edit, mkv_extract, mkv_info
from toolcrib.tools.media.metadata import metadata_read, metadata_write
from toolcrib.tools.media.probe import media_probe
from toolcrib.tools.media.seerr import seerr_call, seerr_request, seerr_search, seerr_status
from toolcrib.tools.media.torrent_search import torrent_search
from toolcrib.tools.media.torrents import torrent_add, torrent_control, torrent_info, torrent_list

TOOLS = (
    *(image_info, image_convert, metadata_read, metadata_write),
    *(media_probe, media_convert, mkv_info, mkv_extract, mkv_edit, video_download),
    *(torrent_list, torrent_info, torrent_add, torrent_control, torrent_search),
    *(seerr_status, seerr_search, seerr_request, seerr_call),
)
