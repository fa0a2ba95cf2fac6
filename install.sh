#!/bin/sh
# Installs lab's binary for this machine from a release, after checking its SHA-256.
set -eu

usage() {
  cat <<'END'
Usage: install.sh --repo OWNER/NAME [--version TAG] [--dir DIR]
       install.sh --from URL [--dir DIR]

  --repo OWNER/NAME  The GitHub repository that releases lab
  --version TAG      Its release, such as v0.1.0 (default: the latest)
  --from URL         Any other folder that holds a release's files
  --dir DIR          Where to put lab (default: ~/.local/bin)
END
}

# Takes the cause and the next step.
fail() {
  printf 'error: %s\n%s\n' "$1" "$2" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

read_arguments() {
  repo='' version='' from='' dir=''
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) usage && exit 0 ;;
      --repo) repo=${2-} ;;
      --version) version=${2-} ;;
      --from) from=${2-} ;;
      --dir) dir=${2-} ;;
      *) fail "Unknown argument \"$1\"" "$(usage)" ;;
    esac
    [ -n "${2-}" ] || fail "$1 needs a value" "$(usage)"
    shift 2
  done
  dir=${dir:-$HOME/.local/bin}
  case $dir in /* | ?:*) ;; *) dir=$PWD/$dir ;; esac
  if [ -n "$from" ]; then
    [ -z "$repo$version" ] || fail "Cannot use --from with --repo or --version" "Leave one out"
  elif [ -z "$repo" ]; then
    fail "Cannot install: no release is named" "$(usage)"
  elif ! printf '%s\n' "$repo" | grep -Eqx '[A-Za-z0-9_-]+/[A-Za-z0-9._-]+'; then
    fail "Cannot use \"$repo\" as --repo" "Write OWNER/NAME"
  elif [ -n "$version" ]; then
    from=https://github.com/$repo/releases/download/v${version#v}
  else
    from=https://github.com/$repo/releases/latest/download
  fi
  from=${from%/}
  # The checksums come the same way as the program, so that way must be safe from changes.
  printf '%s\n' "$from" | grep -Eq '^(https://|http://(127\.0\.0\.1|localhost)(:[0-9]+)?(/|$))' ||
    fail "Cannot use that --from" "Give an https URL, or an http one on 127.0.0.1"
}

choose_file() {
  otherwise="Run lab.js from the release with Deno instead"
  program=lab
  case $(uname -m) in
    x86_64 | amd64) arch=x86_64 ;;
    arm64 | aarch64) arch=aarch64 ;;
    *) fail "There is no binary for the processor $(uname -m)" "$otherwise" ;;
  esac
  case $(uname -s) in
    Linux) file=lab-$arch-unknown-linux-gnu ;;
    Darwin) file=lab-$arch-apple-darwin ;;
    MINGW* | MSYS* | CYGWIN*) file=lab-x86_64-pc-windows-msvc.exe program=lab.exe ;;
    *) fail "There is no binary for the system $(uname -s)" "$otherwise" ;;
  esac
}

download() {
  if has curl; then
    curl --fail --silent --show-error --location --proto-redir =https --output "$staging/$1" "$from/$1"
  elif has wget; then
    wget --quiet --output-document "$staging/$1" "$from/$1"
  else
    fail "Cannot download: neither curl nor wget is on PATH" "Install either"
  fi || fail "Cannot download $1" "Check the release's name and your connection"
}

verify() {
  expected=$(awk -v file="$file" '{ sub(/\r$/, "") } $2 == file || $2 == "*" file { print tolower($1) }' "$staging/SHA256SUMS")
  [ -n "$expected" ] || fail "SHA256SUMS does not list $file" "Nothing was installed. $otherwise"
  if has sha256sum; then
    actual=$(sha256sum <"$staging/$file")
  elif has shasum; then
    actual=$(shasum -a 256 <"$staging/$file")
  else
    fail "Cannot verify $file: neither sha256sum nor shasum is on PATH" "Install either"
  fi
  [ "${actual%% *}" = "$expected" ] ||
    fail "The checksum of $file is ${actual%% *}, but the release says $expected" \
      "Nothing was installed. Try again; if it stays so, do not use this release"
}

main() {
  read_arguments "$@"
  choose_file
  [ ! -d "$dir/$program" ] || fail "Cannot install: $dir/$program is a folder" "Choose another --dir"
  # Beside its place, so that the last step is one rename and a running lab is not disturbed.
  { mkdir -p "$dir" && staging=$(mktemp -d "$dir/.lab-install.XXXXXX"); } ||
    fail "Cannot write to $dir" "Choose another --dir"
  trap 'rm -rf "$staging"' EXIT
  trap 'exit 1' HUP INT TERM
  download SHA256SUMS
  download "$file"
  verify
  chmod 755 "$staging/$file"
  installed=$("$staging/$file" --version </dev/null) ||
    fail "$file does not start on this machine" "Nothing was installed. $otherwise"
  mv -f "$staging/$file" "$dir/$program"
  echo "Installed $installed as $dir/$program"
  case :$PATH: in
    *:"$dir":*) ;;
    *) echo "Add $dir to your PATH" >&2 ;;
  esac
}

# Last, so that a download of this script that breaks off does nothing.
main "$@"
