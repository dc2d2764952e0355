//! Tells the tests whether `TRAWL_DATA` names the public lists. Without them, those that need them are ignored.

fn main() {
    println!("cargo::rerun-if-env-changed=TRAWL_DATA");
    println!("cargo::rustc-check-cfg=cfg(public_lists)");
    if std::env::var_os("TRAWL_DATA").is_some() {
        println!("cargo::rustc-cfg=public_lists");
    }
}
