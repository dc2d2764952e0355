# shellcheck shell=bash
# To be sourced. On x86-64 Debian or Ubuntu, `prepare_target TRIPLE` installs what it takes to build for
# Windows (x86_64-pc-windows-gnu) or ARM Linux (aarch64-unknown-linux-gnu), and tells Cargo how to link
# and run the result. For any other target, and on any other system, it does nothing.

install_packages() {
    local package as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    for package in "$@"; do
        if [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            $as_root apt-get update -qq
            $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
            return
        fi
    done
}

# A prefix of our own, so that the user's is left alone.
prepare_wine() {
    local folder=${CARGO_TARGET_DIR:-$PWD/target} system
    mkdir -p "$folder"
    WINEPREFIX=$(cd "$folder" && pwd)/wine
    # Wine reads the names of files in the locale's encoding.
    export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
    system=$WINEPREFIX/drive_c/windows/system32
    [ -d "$system" ] || wineboot --init </dev/null
    # Every Rust program needs this library of Windows 10, which Wine 8 lacks. It is never shipped.
    [ -e "$system/bcryptprimitives.dll" ] ||
        x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 -o "$system/bcryptprimitives.dll" <<'C'
unsigned char SystemFunction036(void *bytes, unsigned long count);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
C
}

prepare_target() {
    [ "$(rustc --print host-tuple)" = x86_64-unknown-linux-gnu ] || return 0
    case $1 in
    x86_64-pc-windows-gnu)
        install_packages gcc-mingw-w64-x86-64 wine wine64
        prepare_wine
        export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
        ;;
    aarch64-unknown-linux-gnu)
        install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
        export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
        export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
        ;;
    *) return 0 ;;
    esac
    [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1"
}
