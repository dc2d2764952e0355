//! Results as people read them.

#[allow(dead_code, unused_imports, reason = "for the subcommands that draw")]
pub(crate) mod svg;

/// For the foot of `templates/page.html`, the frame that every page extends.
#[allow(dead_code, reason = "for the subcommands that write pages")]
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
