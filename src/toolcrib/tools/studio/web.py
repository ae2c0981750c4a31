"""The names for the web, downloads and torrents."""

from toolcrib.tools.studio.table import By, Entry, If, Made, To
from toolcrib.tools.studio.values import as_folder, mapped, quoted, seconds

_SITES = {
    **dict.fromkeys(("archive", "internet_archive", "archive_org"), "archive.org"),
    **{name: f"{name}.com" for name in ("reddit", "stackoverflow", "stackexchange", "wikihow")},
    **dict.fromkeys(("docs", "site", "custom", "web"), ""),
    "hackernews": "news.ycombinator.com",
    "slashdot": "slashdot.org",
    "annas_archive": "annas-archive.org",
    "libgen": "libgen.is",
    "msdn": "mslearn",
}
_EXTRAS = {
    "write_thumbnail": "thumbnail",
    "write_description": "description",
    "write_info_json": "info-json",
    "write_comments": "comments",
    "embed_metadata": "embed-metadata",
    "embed_thumbnail": "embed-thumbnail",
    "embed_subtitles": "embed-subs",
}
_MOST_OF_A_PLAYLIST = 100


def _site(website: str | None, site: str | None, subreddit: str | None) -> str | None:
    if subreddit:
        return f"reddit.com/r/{subreddit.removeprefix('r/')}"
    return site or _SITES.get(website or "web", website)


def _video_format(mode: str, audio: str, merged: str) -> str:
    if mode == "audio":
        return "audio" if audio == "best" else audio
    return "best" if merged == "auto" else merged


def _extras(subtitles: str, *wanted: bool | None) -> list[str]:
    extras = [extra for extra, is_on in zip(_EXTRAS.values(), wanted, strict=True) if is_on]
    return extras + ["auto-subs"] * (subtitles in ("auto", "all"))


def _firecrawl(action: str) -> To:
    copied = "url prompt=prompt|query|extraction_prompt code limit"
    return To("firecrawl_run", copied, action=action)


def _control(action: str, copied: str = "") -> To:
    torrents = Made("hashes", lambda hashes: hashes.replace("|", ","))
    return To("torrent_control", copied, action=action, torrent=torrents)


_ONE_TORRENT = To("torrent_info", "torrent=hashes")
_SEARCH_STATE = To("torrent_search", "search=search_id")
_ENGINES = (
    "search_engine searxng_list_mirrors searxng_mirror_index searxng_mirror_max searxng_mirror_url"
)

ENTRIES = {
    "as_web_search": Entry(
        "query site limit#", To("web_search", "query site count=limit"), hints=_ENGINES
    ),
    "as_web_image_search": Entry(
        "query limit#", To("web_search", "query count=limit", images=True)
    ),
    "as_multi_website_search": Entry(
        "website query site subreddit limit#",
        To("web_search", "query count=limit", site=Made("website site subreddit", _site)),
        hints="language sort time search_engine",
    ),
    "as_web_extract": Entry(
        "url query prompt code script_js input_json* output_path output_directory schema_json* "
        "extraction_prompt options_json*",
        By(
            "action",
            visit=To("web_fetch", "url about=query|prompt"),
            images=To("web_links", "url", kind="images"),
            archive=By(
                "format",
                **dict.fromkeys(
                    ("mhtml", "html"),
                    To(
                        "web_save",
                        "url",
                        path=Made(
                            "output_path output_directory format",
                            lambda path, folder, _: path or f"{as_folder(folder or '.')}page.html",
                        ),
                    ),
                ),
                pdf=To("browser_screenshot", "url path=output_path", path="page.pdf"),
            ),
            browser_script=To(
                "browser_script",
                "url",
                script=Made("script_js", lambda body: f"async () => {{\n{body}\n}}"),
            ),
            **{
                f"firecrawl_{action}": _firecrawl(action)
                for action in ("scrape", "map", "search", "crawl", "agent", "interact")
            },
        ),
        hints="limit formats_json wait_until timeout_ms poll_interval_ms wait_timeout_ms",
    ),
    "as_web_download": Entry(
        "url output_path=downloads/ overwrite=false download_index#",
        To("web_download", "url path=output_path overwrite"),
        hints="force_download scan_limit timeout_ms",
    ),
    "as_http_request": Entry(
        "url method headers_json* body",
        To(
            "http_request",
            "url method headers=headers_json body",
            all_headers=Made("detail", lambda detail: detail != "compact"),
        ),
        hints="timeout_ms",
    ),
    "as_http_wait": Entry(
        "url headers_json* expect_status=200 contains_text regex timeout_ms#",
        To("web_wait", "url status=expect_status text=contains_text", timeout=seconds()),
        hints="method poll_interval_ms",
    ),
    "as_deno_run_script": Entry(
        "script_ts script_path working_directory timeout_ms# BATCH",
        If(
            "script_path",
            To(
                "shell_run",
                "cwd=working_directory",
                command=Made("script_path", lambda path: f"deno run -A -- {quoted(path)}"),
                timeout=seconds(),
            ),
            To(
                "shell_run",
                "stdin=script_ts cwd=working_directory",
                command="deno run -A -",
                timeout=seconds(),
            ),
        ),
    ),
    "as_download_video": Entry(
        "url output_directory output_template mode=video|audio|video_and_audio "
        "playlist_mode=auto|single|playlist quality=best|1080p|720p|480p|worst|custom "
        "format_selector video_codec_preference=any|av1|vp9|h264 audio_language "
        "subtitle_mode=none|manual|auto|all subtitle_languages date_after filename_restrict=false "
        "extract_audio_format=best|mp3|m4a|flac|wav|opus merge_output_format=auto|mp4|mkv|webm "
        f"extra_args {' '.join(f'{name}?' for name in _EXTRAS)}",
        To(
            "video_download",
            "url to=output_directory name=output_template selector=format_selector "
            "language=audio_language after=date_after plain_names=filename_restrict",
            format=Made("mode extract_audio_format merge_output_format", _video_format),
            height=Made("quality", {"1080p": 1080, "720p": 720, "480p": 480, "worst": 144}.get),
            codec=mapped("video_codec_preference", av1="av01"),
            playlist=Made("playlist_mode", {"playlist": _MOST_OF_A_PLAYLIST}.get),
            subtitles=Made(
                "subtitle_mode subtitle_languages",
                lambda mode, languages: None if mode == "none" else languages or "all",
            ),
            extras=Made(" ".join(["subtitle_mode", *_EXTRAS]), _extras),
        ),
        hints="timeout_ms",
    ),
    "as_torrent_controller": Entry(
        "source torrent_file save_path category tags hashes delete_files=false paused=false "
        "sequential_download=false first_last_piece_priority=false filter sort reverse=false "
        "offset# options_json* search_query search_plugins=enabled search_category=all search_id# "
        "seerr_endpoint seerr_method=GET media_type=movie|tv media_id# qbittorrent_url "
        "qbittorrent_username qbittorrent_password seerr_url seerr_api_key",
        By(
            "action",
            status=To("torrent_list"),
            list=To("torrent_list", "state=filter category sort reverse offset limit"),
            add=To(
                "torrent_add",
                "source=source|torrent_file save_path category tags paused "
                "sequential=sequential_download ends_first=first_last_piece_priority",
            ),
            remove=_control("remove", "delete_files"),
            **{name: _control(name) for name in ("pause", "resume", "recheck", "reannounce")},
            **dict.fromkeys(("files", "properties", "trackers"), _ONE_TORRENT),
            set_options=_control("set", "category tags save_path"),
            search_start=To(
                "torrent_search",
                "query=search_query plugins=search_plugins category=search_category",
            ),
            search_status=_SEARCH_STATE,
            search_results=_SEARCH_STATE,
            search_delete=To("torrent_search", "search=search_id", delete=True),
            search_plugins=To("torrent_search"),
            seerr_status=To("seerr_status"),
            seerr_search=To("seerr_search", "query=search_query"),
            seerr_requests=To("seerr_status", "state=filter limit"),
            seerr_request=To("seerr_request", "kind=media_type id=media_id"),
            seerr_raw=To(
                "seerr_call", "endpoint=seerr_endpoint method=seerr_method body=options_json"
            ),
        ),
        hints="limit timeout_ms",
    ),
}
