# PostgreSQL and MariaDB. The tests start their own servers, so the packages' services stay off.
if [[ $(uname) == Linux && $(id -u) == 0 ]]; then
    database_packages=()
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || database_packages+=(postgresql)
    command -v mariadb-install-db >/dev/null || database_packages+=(mariadb-server)
    if ((${#database_packages[@]})); then
        apt-get update -qq
        RUNLEVEL=1 DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${database_packages[@]}" >/dev/null
    fi
fi
