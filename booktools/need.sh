#!/bin/sh
# Install each named system dependency if it is missing.
# Usage: need.sh [node] [chromium] [bubblewrap] [latex]
set -eu

has_command() { command -v "$1" >/dev/null; }

apt_install() {
    has_command apt-get || return 1
    echo "Installing with apt-get: $*"
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq &&
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

exit_with_install_hint() {
    echo "Please install $1, then run make again." >&2
    exit 1
}

ensure_node() {
    has_command npm || apt_install nodejs npm ||
        exit_with_install_hint "Node.js 18 or later, with npm"
}

# The tests launch `chromium` from PATH, and fall back to Playwright's build.
ensure_chromium() {
    has_command chromium && return
    # Ubuntu's package installs a snap, which cannot read the tests' temporary directories.
    if grep -qs '^ID=debian' /etc/os-release; then
        apt_install chromium
    else
        playwright install --with-deps chromium
    fi
}

ensure_bubblewrap() {
    has_command bwrap || apt_install bubblewrap ||
        exit_with_install_hint "bubblewrap (Linux only), for the grader's tests"
}

ensure_latex() {
    has_command latexmk && has_command xelatex &&
        kpsewhich titlesec.sty FreeSerif.otf >/dev/null &&
        fc-list -q "TeX Gyre Termes Math" && fc-list -q "DejaVu Sans Mono" && return
    apt_install texlive-xetex texlive-latex-extra texlive-fonts-recommended latexmk lmodern \
        fontconfig fonts-freefont-otf fonts-texgyre-math fonts-dejavu-core fonts-dejavu-extra ||
        exit_with_install_hint \
            "TeX Live with XeTeX and latexmk, and the FreeFont, TeX Gyre and DejaVu fonts"
}

for program; do "ensure_$program"; done
