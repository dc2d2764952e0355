//! Which vector instructions the kernels use.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The widest that the processor has. `TRAWL_NO_AVX512=1` holds it to AVX2, so that one binary on
/// one machine can show the speed that most users get.
#[inline]
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let widest = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if std::env::var_os("TRAWL_NO_AVX512").is_some_and(|value| value == "1") {
            return widest.as_avx2().map_or(widest, Level::Avx2);
        }
        widest
    });
    *LEVEL
}
