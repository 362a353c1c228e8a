# shellcheck shell=bash
# How tools/dev and .ci/run get what they need. All that is said here goes to stderr.

say() {
  echo "strata: $*" >&2
}

fail() {
  say "$@"
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# Whether packages can be installed: this is Debian or a relative, and we are or can become root.
can_install() {
  has apt-get && { ((EUID == 0)) || has sudo; }
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=120 -o Dpkg::Use-Pty=0 "$@" </dev/null >/dev/null
}

update_lists_once() {
  [[ -z ${lists_updated:-} ]] || return 0
  apt_get update || say "apt-get update failed; going on with the lists that are here"
  lists_updated=yes
}

# Prints the version of a package that is "Installed", or that is the "Candidate"; or nothing.
package_version() {
  has apt-cache || return 0
  LC_ALL=C apt-cache policy "$2" | sed -n "/(none)/d; s/^  $1: //p" | sed -n 1p
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) == installed* ]]
}

# Takes Debian packages. PACKAGE:COMMAND is not needed where COMMAND is on the PATH.
install_missing() {
  local entry package missing=() available=()
  for entry in "$@"; do
    package=${entry%%:*}
    [[ $entry == *:* ]] && has "${entry#*:}" && continue
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ! can_install; then
    say "cannot install packages here; this job needs what Debian calls: ${missing[*]}"
    return
  fi
  say "installing ${missing[*]}"
  update_lists_once
  for package in "${missing[@]}"; do
    if [[ $(package_version Candidate "$package") ]]; then
      available+=("$package")
    else
      say "this system offers no package $package; going on without it"
    fi
  done
  ((${#available[@]} == 0)) || apt_get install --yes --no-install-recommends "${available[@]}"
}

# Prints where this system gets Debian's packages; nothing on another system.
debian_mirror() {
  ! has apt-get || apt-get indextargets --format "\$(REPO_URI)" 'Label: Debian' | sed -n 1p
}

# Installs conda-forge's packages into a new prefix, unless that was done before.
conda_install() {
  local prefix=$1
  shift
  [[ ! -f $prefix/complete ]] || return 0
  has micromamba || { say "this job needs micromamba, to install: $*" && return 1; }
  say "installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" \
    "$@" </dev/null >&2 && touch "$prefix/complete"
}

oldest_quickjs=2025.04.26

distribution_quickjs_is() {
  local version
  version=$(package_version "$1" libquickjs)
  [[ $version ]] && dpkg --compare-versions "$version" ge "$oldest_quickjs"
}

# Gets QuickJS from the distribution, or else from conda-forge into the given prefix. Where neither
# has it, CMake looks for another copy, then tries to fetch one, and at last does without.
get_quickjs() {
  local prefix=$1
  if [[ -f $prefix/include/quickjs/quickjs.h ]] || distribution_quickjs_is Installed; then
    return
  fi
  if can_install && distribution_quickjs_is Candidate; then
    install_missing libquickjs
  elif ! has micromamba || ! conda_install "$prefix" --no-deps "quickjs>=$oldest_quickjs"; then
    install_missing git:git ca-certificates gcc:cc
  fi
}
