//! Puts Scalar's script where the explorer can include it.
//!
//! Its crate embeds it with rust-embed, which in a debug build reads it from the disk where it was
//! built. The cure for that is a feature, which would hold for the user's own rust-embed too.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "explorer")]
    {
        let script =
            scalar_api_reference::get_asset("scalar.js").expect("the crate has the script");
        let folder = std::env::var_os("OUT_DIR").expect("cargo sets it");
        let file = std::path::Path::new(&folder).join("scalar.js");
        std::fs::write(file, script).expect("the build's folder can be written");
    }
}
