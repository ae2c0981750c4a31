# Search must give the same results with ripgrep as without it.
if ! command -v rg >/dev/null && [[ $(uname) == Linux && $(id -u) == 0 ]]; then
    apt-get update -qq && apt-get install -y -qq ripgrep
fi
