# The command tests run under bubblewrap as well as Landlock.
if ! command -v bwrap >/dev/null && [[ $(uname) == Linux && $(id -u) == 0 ]]; then
    apt-get update -qq && apt-get install -y -qq --no-install-recommends bubblewrap >/dev/null
fi
